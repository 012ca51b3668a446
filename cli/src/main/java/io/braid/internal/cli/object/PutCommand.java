package io.braid.internal.cli.object;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Producer;
import io.braid.client.StreamWriter;
import io.braid.internal.cli.format.TextInput;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.records.Receipts;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Progress;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        header = "Store a file as a new, sealed stream.",
        description = "The object exists once this exits with 0. Until then, 'get' refuses it.",
        sortOptions = false)
final class PutCommand implements Runnable {
    private static final int PART_BYTES = 1 << 20;
    private static final long BUFFER_BYTES = 16 << 20;

    @Parameters(index = "0", paramLabel = "NAME", converter = StreamName.class, description = "A name that is free.")
    String name = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "The file to store, or - for standard input.")
    String file = "-";

    @Mixin
    ServersOption cluster = new ServersOption();

    private final Terminal terminal;
    private volatile boolean sealed;

    PutCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        try (InputStream in = file.equals("-") ? terminal.in() : TextInput.open(Path.of(file));
                Braid braid = cluster.connect(terminal)) {
            long total = file.equals("-") ? 0 : Files.size(Path.of(file));
            create(braid.admin());
            Manifest stored;
            try (ExitHook interruption = new ExitHook(this::reportIfInterrupted)) {
                stored = write(braid, in, total);
                braid.admin().sealStream(name);
                sealed = true;
            } catch (BraidException | CommandException e) {
                throw new CommandException(e.getMessage() + " " + leftOver());
            }
            terminal.out()
                    .println("Stored object " + name + ": " + Units.formatBytes(stored.length()) + " with SHA-256 "
                            + stored.sha256() + ".");
        } catch (IOException e) {
            throw cannotRead(e);
        }
    }

    private void create(Admin admin) {
        try {
            admin.createStream(name);
        } catch (BraidException e) {
            if (e.reason() != BraidException.Reason.STREAM_EXISTS) {
                throw e;
            }
            throw new CommandException("The name '" + name + "' is taken. Choose another. If that is what an"
                    + " interrupted put left, or an object to replace, remove it with 'braid stream delete " + name
                    + "'.");
        }
    }

    private Manifest write(Braid braid, InputStream in, long total) {
        Tally tally = new Tally();
        Receipts receipts = new Receipts();
        try (Progress progress = new Progress(terminal, () -> tally.progress(total));
                Producer producer = braid.producer().bufferBytes(BUFFER_BYTES).build()) {
            StreamWriter writer = producer.writer(name, receipts);
            ByteBuffer key = Manifest.bytes(Manifest.PART_KEY);
            ByteBuffer part = ByteBuffer.allocate(PART_BYTES);
            while (part.limit(in.readNBytes(part.array(), 0, PART_BYTES)).hasRemaining()) {
                receipts.throwIfFailed();
                tally.add(part);
                writer.append(key, part);
            }
            // The manifest vouches for every part, so it must not follow one that failed.
            producer.flush();
            Manifest manifest = tally.finish();
            writer.append(Manifest.bytes(Manifest.KEY), manifest.value());
            return manifest;
        } catch (IOException e) {
            throw cannotRead(e);
        }
    }

    private void reportIfInterrupted() {
        if (ExitHook.isExiting() && !sealed) {
            terminal.error("Interrupted. " + leftOver());
        }
    }

    private String leftOver() {
        return "The object is unfinished. Remove it with 'braid stream delete " + name + "', and put it again.";
    }

    private CommandException cannotRead(IOException cause) {
        return CommandException.of("read " + (file.equals("-") ? "standard input" : file), cause);
    }
}

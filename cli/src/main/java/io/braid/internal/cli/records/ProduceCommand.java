package io.braid.internal.cli.records;

import io.braid.client.Admin;
import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.StreamInfo;
import io.braid.internal.cli.format.JsonRecordReader;
import io.braid.internal.cli.format.LineReader;
import io.braid.internal.cli.format.TextInput;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Progress;
import io.braid.internal.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes a file or a pipe to a stream. */
@Command(
        name = "produce",
        header = "Write a file's lines, or standard input's, to a stream.",
        description = "It exits with 0 only when every record was acknowledged, and otherwise says how many were.",
        sortOptions = false)
public final class ProduceCommand implements Runnable {
    private static final Duration GRACE_WHEN_INTERRUPTED = Duration.ofSeconds(3);

    @Parameters(
            index = "0",
            paramLabel = "STREAM",
            converter = StreamName.class,
            description = "The stream to write to.")
    String stream = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The default, or -, is standard input.")
    String file = "-";

    @Option(names = "--create", description = "Create the stream, with the defaults, if it does not exist.")
    boolean create;

    @Mixin
    FormatOptions text = new FormatOptions();

    @Option(
            names = "--compression",
            paramLabel = "none|lz4|zstd",
            description = "How to compress each chunk. Default: none.")
    Compression compression = Compression.NONE;

    @Mixin
    ServersOption cluster = new ServersOption();

    private final Terminal terminal;
    private final Receipts receipts = new Receipts();

    ProduceCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        byte[] separator = text.keySeparator();
        try {
            produce(separator);
        } catch (CommandException | BraidException e) {
            throw new CommandException(e.getMessage() + " " + receipts.summary());
        }
    }

    private void produce(byte[] separator) {
        try (InputStream in = file.equals("-") ? terminal.in() : TextInput.open(Path.of(file));
                Braid braid = cluster.connect(terminal);
                Progress progress = new Progress(terminal, receipts::summary)) {
            RecordLimit limit =
                    new RecordLimit(findStream(braid.admin()).config().maxRecordBytes());
            Producer producer = braid.producer().compression(compression).build();
            // The producer closes first, so the hook also covers the wait for the last acknowledgements.
            try (ExitHook interruption = new ExitHook(() -> reportIfInterrupted(producer));
                    producer) {
                int maxLineBytes = text.isJson()
                        ? JsonRecordReader.maxLineBytes(limit.maxBytes())
                        : limit.maxBytes() + separator.length;
                Consumer<ByteBuffer> sender = text.isJson()
                        ? line -> sendJson(producer, line, limit)
                        : new LineSender(producer.writer(stream, receipts), separator, limit)::send;
                sendAll(new LineReader(TextInput.decode(in), maxLineBytes), sender, limit);
            }
        } catch (IOException e) {
            throw CommandException.of("read " + inputName(), e);
        }
    }

    /** The stream is made before any line is sent, because its record limit is needed to read them. */
    private StreamInfo findStream(Admin admin) {
        // Looking first spares a stream that exists the permission to create it.
        try {
            return admin.describeStream(stream);
        } catch (BraidException e) {
            if (!create || e.reason() != BraidException.Reason.UNKNOWN_STREAM) {
                throw e;
            }
        }
        try {
            return admin.createStream(stream);
        } catch (BraidException e) {
            if (e.reason() != BraidException.Reason.STREAM_EXISTS) {
                throw e;
            }
            return admin.describeStream(stream);
        }
    }

    private void sendAll(LineReader lines, Consumer<ByteBuffer> sender, RecordLimit limit) {
        try {
            for (ByteBuffer line = lines.next(); line != null; line = lines.next()) {
                receipts.throwIfFailed();
                if (lines.isCut()) {
                    throw limit.exceeded();
                }
                sender.accept(line);
            }
        } catch (IOException e) {
            throw CommandException.of("read line " + lines.number() + " of " + inputName(), e);
        } catch (IllegalArgumentException | SendException e) {
            // An earlier record's failure is not this line's fault.
            receipts.throwIfFailed();
            throw new CommandException(
                    "Stopped at line " + lines.number() + " of " + inputName() + ". " + e.getMessage());
        }
    }

    private void sendJson(Producer producer, ByteBuffer line, RecordLimit limit) {
        OutgoingRecord record = JsonRecordReader.read(line);
        if (record != null) {
            limit.check(record);
            producer.send(stream, record).whenComplete((position, failure) -> receipts.onOutcome(failure));
        }
    }

    private void reportIfInterrupted(Producer producer) {
        if (ExitHook.isExiting()) {
            String loss = "";
            try {
                producer.close(GRACE_WHEN_INTERRUPTED);
            } catch (BraidException e) {
                loss = e.getMessage() + " ";
            }
            terminal.error("Interrupted. " + loss + receipts.summary());
        }
    }

    private String inputName() {
        return file.equals("-") ? "standard input" : file;
    }
}

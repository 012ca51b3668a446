package io.braid.internal.cli.object;

import io.braid.client.Braid;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.ExitHook;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        header = "Write an object to a file, and verify it.",
        description = "FILE appears, or is replaced, only once the length and the SHA-256 are right.",
        sortOptions = false)
final class GetCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "NAME", converter = StreamName.class, description = "The object to get.")
    String name = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "Where to write it, or - for standard output.")
    String file = "-";

    @Mixin
    ServersOption cluster = new ServersOption();

    private final Terminal terminal;

    GetCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Path target = Path.of(file);
        if (!file.equals("-") && Files.isDirectory(target)) {
            throw new CommandException(file + " is a folder. Name a file.");
        }
        Path folder = target.toAbsolutePath().getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            throw new CommandException("Cannot write " + file + ": there is no folder " + folder + ".");
        }
        try (Braid braid = cluster.connect(terminal)) {
            ObjectReader object = new ObjectReader(braid, name);
            if (file.equals("-")) {
                object.copy(terminal, terminal.out());
            } else if (!Files.exists(target)) {
                replace(target, object);
            } else if (Files.isRegularFile(target)) {
                replace(target.toRealPath(), object);
            } else {
                // A rename would put a file in the place of a device or a named pipe.
                try (OutputStream out = Files.newOutputStream(target)) {
                    object.copy(terminal, new Output(out, () -> false));
                }
            }
        } catch (IOException e) {
            throw CommandException.of("write " + file, e);
        }
    }

    private void replace(Path target, ObjectReader object) throws IOException {
        Path draft = target.resolveSibling(".braid-" + UUID.randomUUID() + ".part");
        try (ExitHook cleanUp = new ExitHook(() -> discard(draft))) {
            try (FileChannel channel =
                    FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                if (Files.exists(target)
                        && draft.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                object.copy(terminal, new Output(Channels.newOutputStream(channel), () -> false));
                channel.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private void discard(Path draft) {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException e) {
            terminal.err().println("The unfinished file " + draft + " could not be deleted.");
        }
    }
}

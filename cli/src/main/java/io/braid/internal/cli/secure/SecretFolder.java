package io.braid.internal.cli.secure;

import static java.nio.file.attribute.PosixFilePermissions.fromString;

import io.braid.internal.cli.terminal.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A new folder that only its owner can enter. That is all that guards the folders in it which containers mount: a
 * container's user is neither the owner nor in the owner's group, and a mount does not pass through the parent.
 */
final class SecretFolder {
    private static final Set<PosixFilePermission> CLOSED = fromString("rwx------");

    private final Path path;

    private SecretFolder(Path path) {
        this.path = path;
    }

    /** It may exist, if it is empty. */
    static SecretFolder create(Path path) throws IOException {
        Files.createDirectories(path);
        // Before, so that a folder in use keeps its mode. After, since others could add to it until it was closed.
        requireEmpty(path);
        if (!close(path)) {
            throw new CommandException(
                    "The file system of " + path + " cannot keep other users out. Choose a folder on another.");
        }
        requireEmpty(path);
        return new SecretFolder(path);
    }

    void writeSecret(String name, String text) throws IOException {
        write(name, text, "rw-------");
    }

    /** For whoever is let past the folder, whatever the umask. */
    void writeReadable(String name, String text) throws IOException {
        write(name, text, "rw-r--r--");
    }

    void createMountable(String name) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectory(path.resolve(name)), fromString("rwxr-xr-x"));
    }

    private void write(String name, String text, String mode) throws IOException {
        Path file = Files.writeString(path.resolve(name), text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        Files.setPosixFilePermissions(file, fromString(mode));
    }

    private static boolean close(Path path) throws IOException {
        try {
            return Files.getPosixFilePermissions(Files.setPosixFilePermissions(path, CLOSED))
                    .equals(CLOSED);
        } catch (UnsupportedOperationException noModes) {
            return false;
        }
    }

    private static void requireEmpty(Path path) throws IOException {
        try (Stream<Path> entries = Files.list(path)) {
            if (entries.findAny().isPresent()) {
                throw new CommandException(
                        "The folder " + path + " is not empty, and nothing is ever overwritten. Name a new one.");
            }
        }
    }
}

package io.braid.internal.cli.terminal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A command has failed. The message is a sentence with the cause and the fix, and the exit code is 1. */
public final class CommandException extends RuntimeException {
    public CommandException(String sentence) {
        super(sentence);
    }

    /** @param action completes "Cannot ..." */
    public static CommandException of(String action, IOException cause) {
        return new CommandException("Cannot " + action + ": " + explain(cause) + ".");
    }

    /** These exceptions have only a path for a message. */
    private static @Nullable String explain(IOException cause) {
        if (cause instanceof NoSuchFileException) {
            return "there is no such file. Check the path";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission is denied. Check the owner and mode of " + cause.getMessage();
        }
        if (cause instanceof FileAlreadyExistsException) {
            return cause.getMessage() + " is a file, not a folder";
        }
        return cause instanceof FileSystemException file && file.getReason() != null
                ? file.getReason()
                : cause.getMessage();
    }
}

package io.braid.internal.backup;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/**
 * What an inspection found of one file.
 *
 * @param position in the file, of the first entry or other part that is not intact; 0 when all are
 * @param cause a clause; empty when the file is intact
 */
public record FileCheck(String name, long bytes, Condition condition, long position, String cause) {
    /** How sound a file is. */
    public enum Condition {
        INTACT,
        /** Its last write was cut off, and so was never confirmed. */
        TORN_TAIL,
        DAMAGED,
        /** Reading failed, or only a later release knows the format. */
        UNREADABLE
    }

    public static FileCheck intact(String name, long bytes) {
        return new FileCheck(name, bytes, Condition.INTACT, 0, "");
    }

    public static FileCheck torn(String name, long bytes, long position) {
        return new FileCheck(name, bytes, Condition.TORN_TAIL, position, "its last write was cut off");
    }

    public static FileCheck damaged(String name, long bytes, long position, String cause) {
        return new FileCheck(name, bytes, Condition.DAMAGED, position, cause);
    }

    public static FileCheck unreadable(String name, IOException cause) {
        return new FileCheck(name, 0, Condition.UNREADABLE, 0, explain(cause));
    }

    public boolean isIntact() {
        return condition == Condition.INTACT;
    }

    /** The condition in a few words. */
    public String summary() {
        return switch (condition) {
            case INTACT -> "intact";
            case TORN_TAIL -> "torn tail at byte " + position;
            case DAMAGED -> "damaged at byte " + position;
            case UNREADABLE -> "unreadable";
        };
    }

    private static String explain(IOException cause) {
        if (cause instanceof UnknownFormatException unknown) {
            return unknown.reason();
        }
        if (cause instanceof AccessDeniedException) {
            return "permission is denied";
        }
        if (cause instanceof NoSuchFileException) {
            return "there is no such file";
        }
        return String.valueOf(cause instanceof FileSystemException file ? file.getReason() : cause.getMessage());
    }
}

package io.braid.internal.backup;

import java.io.IOException;
import java.nio.file.FileSystemException;

/** Tells the fault of one file, which a start goes past, from one that the operator has to mend first. */
final class BadFile {
    private BadFile() {}

    /** An error of the device has no class of its own. A lack of permission, an interrupt and a later format have. */
    static void orThrow(IOException cause) throws IOException {
        if (cause.getClass() != IOException.class && cause.getClass() != FileSystemException.class) {
            throw cause;
        }
    }
}

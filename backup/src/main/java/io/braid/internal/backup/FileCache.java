package io.braid.internal.backup;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.braid.internal.protocol.NativeAccess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Advice to Linux about its file cache, for which Java has no call. Elsewhere none is given. */
final class FileCache {
    private static final int O_RDONLY = 0;
    private static final int POSIX_FADV_DONTNEED = 4;
    private static final @Nullable NativeLibrary LIBRARY = load();

    private FileCache() {}

    /**
     * Frees the pages that lie wholly within a file's first bytes and are on disk already. So the page that an append
     * goes on in stays. Being advice, it reports no failure.
     */
    static void evict(Path file, long bytes) {
        if (LIBRARY != null && bytes > 0) {
            int descriptor = call(LIBRARY, "open", file.toString(), O_RDONLY);
            if (descriptor >= 0) {
                call(LIBRARY, "posix_fadvise", descriptor, 0L, bytes, POSIX_FADV_DONTNEED);
                call(LIBRARY, "close", descriptor);
            }
        }
    }

    private static int call(NativeLibrary library, String function, Object... arguments) {
        return library.getFunction(function).invokeInt(arguments);
    }

    private static @Nullable NativeLibrary load() {
        if (!Platform.isLinux() || !Platform.is64Bit() || !NativeAccess.isAllowedFor(Native.class)) {
            return null;
        }
        try {
            return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        } catch (LinkageError e) {
            LoggerFactory.getLogger(FileCache.class)
                    .info("Spare replicas stay in the file cache, as native code did not load: {}", e.getMessage());
            return null;
        }
    }
}

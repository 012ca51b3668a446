package io.braid.internal.node.placement;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.braid.internal.node.topology.Cpu;
import io.braid.internal.node.topology.CpuList;
import io.braid.internal.protocol.NativeAccess;
import java.io.IOException;
import java.util.List;

/** The system calls for placement, which Java does not have. */
final class Linux {
    private static final int PROT_READ_WRITE = 0x3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;
    private static final long MAP_FAILED = -1;
    private static final int THIS_THREAD = 0;

    private final NativeLibrary library;

    private Linux(NativeLibrary library) {
        this.library = library;
    }

    /** The exception's message says what is missing. */
    static Linux load() throws IOException {
        if (!NativeAccess.isAllowedFor(Native.class)) {
            throw new IOException("Java was started without --enable-native-access=ALL-UNNAMED");
        }
        if (!Platform.isLinux() || !Platform.is64Bit()) {
            throw new IOException("it needs 64-bit Linux");
        }
        try {
            return new Linux(NativeLibrary.getInstance(Platform.C_LIBRARY_NAME));
        } catch (LinkageError e) {
            throw new IOException("native code did not load: " + e.getMessage(), e);
        }
    }

    /** Lets the calling thread run on these CPUs only. */
    void confineTo(List<Cpu> cpus) throws IOException {
        long[] mask = new long[CpuList.MAX_CPUS / Long.SIZE];
        cpus.forEach(cpu -> mask[cpu.id() / Long.SIZE] |= 1L << cpu.id());
        if (call("sched_setaffinity", THIS_THREAD, (long) mask.length * Long.BYTES, mask) != 0) {
            throw new IOException("the system refuses to pin a thread, with error " + Native.getLastError());
        }
    }

    /**
     * Maps memory that starts at a multiple of its size, as a huge page must. It gets its pages when it is first
     * written, from the NUMA node of the thread that does so. Returns 0 when there is none.
     */
    long mapAligned(long bytes) {
        long start = library.getFunction("mmap")
                .invokeLong(new Object[] {0L, 2 * bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0L});
        if (start == MAP_FAILED) {
            return 0;
        }
        long aligned = (start + bytes - 1) / bytes * bytes;
        if (aligned > start) {
            unmap(start, aligned - start);
        }
        unmap(aligned + bytes, start + bytes - aligned);
        call("madvise", aligned, bytes, MADV_HUGEPAGE);
        return aligned;
    }

    void unmap(long address, long bytes) {
        call("munmap", address, bytes);
    }

    private int call(String function, Object... arguments) {
        return library.getFunction(function).invokeInt(arguments);
    }
}

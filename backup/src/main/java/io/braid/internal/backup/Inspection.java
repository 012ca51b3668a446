package io.braid.internal.backup;

import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Verifies every file of a backup that is not running, and changes nothing. Drafts never count, and are left out. */
public final class Inspection {
    /** How the last run ended. */
    public enum LastRun {
        CLOSED,
        /** It was killed, or its machine stopped. */
        INTERRUPTED,
        /** There is no intact marker, as after a failed sync. */
        UNKNOWN
    }

    /** The epoch is 0 when the file is not intact. */
    public record FenceCheck(FileCheck file, int logId, int epoch) {}

    /** {@code length} and {@code entries} end before the first entry that is not intact. */
    public record ReplicaCheck(FileCheck file, int logId, long segmentId, boolean sealed, int length, int entries) {}

    private interface Check {
        FileCheck of(DiskFile file) throws IOException;
    }

    private final Disk disk;
    private final List<FenceCheck> fences = new ArrayList<>();
    private final List<ReplicaCheck> replicas = new ArrayList<>();
    private @Nullable FileCheck marker;
    private LastRun lastRun = LastRun.UNKNOWN;

    /** Throws only when the folder cannot be listed. */
    public Inspection(Disk disk) throws IOException {
        this.disk = disk;
        for (String name : disk.list()) {
            ReplicaId id = ReplicaId.ofFile(name);
            if (id != null) {
                replicas.add(replica(id, name));
            } else if (FenceFile.logIdOf(name) >= 0) {
                fences.add(fence(name));
            } else if (name.equals(RunMarker.NAME)) {
                marker = check(name, file -> {
                    lastRun = RunMarker.read(disk).closed() ? LastRun.CLOSED : LastRun.INTERRUPTED;
                    return FileCheck.intact(name, file.size());
                });
            }
        }
        fences.sort(Comparator.comparingInt(FenceCheck::logId));
        replicas.sort(Comparator.comparingInt(ReplicaCheck::logId).thenComparingLong(ReplicaCheck::segmentId));
    }

    public LastRun lastRun() {
        return lastRun;
    }

    public List<FenceCheck> fences() {
        return List.copyOf(fences);
    }

    public List<ReplicaCheck> replicas() {
        return List.copyOf(replicas);
    }

    /** The marker, the fences and the replicas. */
    public List<FileCheck> files() {
        List<FileCheck> files = new ArrayList<>(Stream.ofNullable(marker).toList());
        fences.forEach(fence -> files.add(fence.file()));
        replicas.forEach(replica -> files.add(replica.file()));
        return files;
    }

    private FenceCheck fence(String name) {
        AtomicInteger epoch = new AtomicInteger();
        FileCheck check = check(name, file -> {
            epoch.set(FenceFile.read(disk, name));
            return FileCheck.intact(name, file.size());
        });
        return new FenceCheck(check, FenceFile.logIdOf(name), epoch.get());
    }

    private ReplicaCheck replica(ReplicaId id, String name) {
        boolean sealed = name.equals(id.fileName(true));
        Scan scan = new Scan(id, Integer.MAX_VALUE);
        FileCheck check = check(name, file -> {
            boolean headerIntact = FileHeader.REPLICA.check(file, name);
            scan.finish(file, ByteBufAllocator.DEFAULT);
            if (!headerIntact) {
                return !sealed && file.size() < FileHeader.BYTES
                        ? FileCheck.torn(name, file.size(), 0)
                        : FileCheck.damaged(name, file.size(), 0, "its header is not intact");
            }
            return sealed ? sealedEnd(name, file, scan) : openEnd(name, file, scan);
        });
        return new ReplicaCheck(
                check,
                id.logId(),
                id.segmentId(),
                sealed,
                scan.length(),
                scan.index().entries());
    }

    private static FileCheck sealedEnd(String name, DiskFile file, Scan scan) throws IOException {
        long end = (long) FileHeader.BYTES + scan.length();
        int statedLength = Trailer.statedLength(file);
        String cause;
        if (statedLength < 0) {
            cause = "neither an intact entry nor a whole trailer follows";
        } else if (scan.start() == null || (scan.length() < statedLength && statedLength < file.size())) {
            cause = badEntry(scan);
        } else {
            String fault = scan.trailerFault(file);
            if (fault == null) {
                return FileCheck.intact(name, file.size());
            }
            cause = "the trailer is not intact: " + fault;
        }
        return FileCheck.damaged(name, file.size(), end, cause);
    }

    private static FileCheck openEnd(String name, DiskFile file, Scan scan) throws IOException {
        long end = (long) FileHeader.BYTES + scan.length();
        if (!scan.endsPlainly(file)) {
            return FileCheck.damaged(name, file.size(), end, badEntry(scan));
        }
        boolean whole = end == file.size() || Trailer.statedLength(file) == scan.length();
        return whole ? FileCheck.intact(name, file.size()) : FileCheck.torn(name, file.size(), end);
    }

    private static String badEntry(Scan scan) {
        return "the entry there is not intact: " + scan.fault();
    }

    private FileCheck check(String name, Check check) {
        try (DiskFile file = disk.open(name)) {
            try {
                return check.of(file);
            } catch (MalformedException e) {
                return FileCheck.damaged(name, file.size(), 0, String.valueOf(e.getMessage()));
            }
        } catch (IOException e) {
            return FileCheck.unreadable(name, e);
        }
    }
}

package io.braid.internal.bench.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The resident memory of processes, added up. It is 0 where there is no /proc. */
public final class ProcessMemory {
    private ProcessMemory() {}

    public static long residentKib(List<ProcessHandle> processes) throws IOException {
        return sum(processes, "VmRSS:");
    }

    /** Each one's highest since it started. */
    public static long peakKib(List<ProcessHandle> processes) throws IOException {
        return sum(processes, "VmHWM:");
    }

    private static long sum(List<ProcessHandle> processes, String field) throws IOException {
        long kib = 0;
        for (ProcessHandle process : processes) {
            Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
            if (Files.exists(status)) {
                kib += Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith(field))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
            }
        }
        return kib;
    }
}

package io.braid.internal.bench;

import io.braid.internal.bench.cluster.ProcessMemory;
import io.braid.internal.cli.perf.Measurement;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One measured interval, and what it cost.
 *
 * @param clientCpuMicrosPerRecord this process: the clients and the load generator
 * @param peakRssMib the sum of each server's highest resident memory since it started; 0 where there is no /proc
 */
record Run(
        double ackedPerS,
        double readPerS,
        double serverCpuMicrosPerRecord,
        double clientCpuMicrosPerRecord,
        long peakRssMib,
        Measurement.@Nullable Latency ack,
        Measurement.@Nullable Latency e2e) {

    interface Interval {
        Measurement measure() throws IOException, InterruptedException;
    }

    static Run measure(List<ProcessHandle> servers, Interval interval) throws IOException, InterruptedException {
        List<ProcessHandle> clients = List.of(ProcessHandle.current());
        long serverNanos = -cpuNanos(servers);
        long clientNanos = -cpuNanos(clients);
        Measurement measurement = interval.measure();
        serverNanos += cpuNanos(servers);
        clientNanos += cpuNanos(clients);
        if (measurement.acknowledged() == 0) {
            throw new IOException("No record was acknowledged in a whole run.");
        }
        return new Run(
                measurement.acknowledgedPerSecond(),
                measurement.readPerSecond(),
                serverNanos / 1e3 / measurement.acknowledged(),
                clientNanos / 1e3 / measurement.acknowledged(),
                ProcessMemory.peakKib(servers) >> 10,
                measurement.ack(),
                measurement.endToEnd());
    }

    private static long cpuNanos(List<ProcessHandle> processes) throws IOException {
        long nanos = 0;
        for (ProcessHandle process : processes) {
            Duration used = process.info()
                    .totalCpuDuration()
                    .filter(any -> process.isAlive())
                    .orElseThrow(() -> new IOException("Server process " + process.pid() + " has died."));
            nanos += used.toNanos();
        }
        return nanos;
    }
}

package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The bytes per second that each log has taken over the last few heartbeats. */
final class LogLoads {
    static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Heartbeats that were held up arrive together, and the time between those means nothing. */
    private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS / 2);

    private final Loop loop;
    private final Map<Integer, History> byLog = new HashMap<>();

    private record Sample(long atNanos, long bytes) {}

    /** The samples are of one epoch. The rate outlasts them, so that a log which has just moved keeps its weight. */
    private static final class History {
        final List<Sample> samples = new ArrayList<>();
        int epoch;
        long bytesPerSecond;

        void add(int presentEpoch, Sample sample) {
            // A heartbeat names no epoch, so the first after a change may still have the former one's count.
            if (presentEpoch != epoch || sample.bytes() < last().bytes()) {
                samples.clear();
                epoch = presentEpoch;
            }
            samples.add(sample);
            while (samples.size() > 1 && sample.atNanos() - samples.get(1).atNanos() >= WINDOW_NANOS) {
                samples.remove(0);
            }
            long nanos = sample.atNanos() - samples.get(0).atNanos();
            if (nanos >= SHORTEST_NANOS) {
                bytesPerSecond = Math.round((sample.bytes() - samples.get(0).bytes()) * 1e9 / nanos);
            }
        }

        Sample last() {
            return samples.get(samples.size() - 1);
        }
    }

    LogLoads(Loop loop) {
        this.loop = loop;
    }

    void onHeartbeat(Node broker, Heartbeat heartbeat) {
        for (int i = 0; i < Math.min(heartbeat.servingLogs().length, heartbeat.appendedBytes().length); i++) {
            Log log = broker.logs.get(heartbeat.servingLogs()[i]);
            if (log != null) {
                byLog.computeIfAbsent(log.id, logId -> new History())
                        .add(log.epoch, new Sample(loop.nanoTime(), heartbeat.appendedBytes()[i]));
            }
        }
    }

    /** Forgets the logs that nobody has served for a whole window. */
    void expire() {
        byLog.values().removeIf(history -> loop.nanoTime() - history.last().atNanos() > WINDOW_NANOS);
    }

    long bytesPerSecond(Log log) {
        History history = byLog.get(log.id);
        return history == null ? 0 : history.bytesPerSecond;
    }

    long bytesPerSecond(Node broker) {
        return broker.logs.values().stream().mapToLong(this::bytesPerSecond).sum();
    }
}

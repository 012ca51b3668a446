package io.braid.internal.bench.fault;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;

/** Passes one producer's load on to a cluster, and times each record from its send to its outcome and to its reader. */
public final class TimedTarget implements LoadTarget {
    private final LoadTarget target;
    private final Waits outcomes = new Waits("acknowledgements");
    private final Waits deliveries = new Waits("the consumer");

    public TimedTarget(LoadTarget target) {
        this.target = target;
    }

    long completedRecords() {
        return outcomes.endedRecords();
    }

    /** Waits for the records sent so far, and returns the longest wait since the last call. */
    public double takeLongestWaitSeconds() throws IOException, InterruptedException {
        return outcomes.takeLongestSeconds();
    }

    /** The same for the time until a consumer has them. */
    public double takeLongestDeliverySeconds() throws IOException, InterruptedException {
        return deliveries.takeLongestSeconds();
    }

    @Override
    public int createStreams(Lanes lanes, Workload workload) {
        return target.createStreams(lanes, workload);
    }

    @Override
    public Sender sender(Lanes lanes, Workload workload, Completions completions) {
        Sender sender = target.sender(lanes, workload, new Completions() {
            @Override
            public void acknowledged(int lane, int records) {
                outcomes.end(lane, records);
                completions.acknowledged(lane, records);
            }

            @Override
            public void failed(int lane, int records, Throwable cause) {
                outcomes.end(lane, records);
                completions.failed(lane, records, cause);
            }
        });
        return new Sender() {
            @Override
            public void send(int lane, ByteBuffer value) {
                outcomes.begin(lane);
                if (workload.consumers() > 0) {
                    deliveries.begin(lane);
                }
                sender.send(lane, value);
            }

            @Override
            public void close() {
                sender.close();
            }
        };
    }

    @Override
    public Receiver receiver(Lanes lanes, int firstLane, int endLane) {
        Receiver receiver = target.receiver(lanes, firstLane, endLane);
        return new Receiver() {
            @Override
            public void poll(Duration timeout, Arrivals arrivals) {
                receiver.poll(timeout, (lane, value) -> {
                    deliveries.end(lane, 1);
                    arrivals.arrived(lane, value);
                });
            }

            @Override
            public void close() {
                receiver.close();
            }
        };
    }

    @Override
    public void deleteStreams(Lanes lanes) {
        target.deleteStreams(lanes);
    }

    @Override
    public void close() {
        target.close();
    }
}

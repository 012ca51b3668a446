package io.braid.internal.bench.scale;

import io.braid.client.Braid;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.StreamLane;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;

/** A member that writes down what it owns and reads, a line for each event, until it is killed. */
public final class MemberProcess implements ConsumerGroupMember.Listener {
    static final String NAME = "workers";
    static final String PREFIX = "job-";

    /** A line is the event, the microsecond, the stream's number and the offset. */
    enum Event {
        ASSIGNED,
        READ,
        REVOKED,
        LOST
    }

    private final PrintStream out;

    private MemberProcess(PrintStream out) {
        this.out = out;
    }

    /** Takes the servers and the file to write. */
    public static void main(String[] arguments) throws IOException {
        try (Braid braid = Braid.connect(arguments[0], Duration.ofMinutes(1));
                PrintStream out = new PrintStream(
                        new BufferedOutputStream(new FileOutputStream(arguments[1])), false, StandardCharsets.UTF_8)) {
            MemberProcess events = new MemberProcess(out);
            ConsumerGroupMember member = braid.consumer()
                    .pattern(Pattern.compile(PREFIX + ".*"))
                    .consumerGroup(NAME)
                    .sessionTimeout(Duration.ofSeconds(4))
                    .listener(events)
                    .build();
            // This flushes, so each record is in the file before the next poll can commit it.
            while (!out.checkError()) {
                member.poll(
                        Duration.ofMillis(100), record -> events.write(Event.READ, record.stream(), record.offset()));
            }
        }
    }

    static long nowMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public void onAssigned(ConsumerGroupMember member, List<StreamLane> lanes) {
        write(Event.ASSIGNED, lanes);
    }

    @Override
    public void onRevoked(ConsumerGroupMember member, List<StreamLane> lanes) {
        write(Event.REVOKED, lanes);
    }

    @Override
    public void onLost(ConsumerGroupMember member, List<StreamLane> lanes) {
        write(Event.LOST, lanes);
    }

    private void write(Event event, List<StreamLane> lanes) {
        lanes.forEach(lane -> write(event, lane.stream(), 0));
        out.flush();
    }

    private void write(Event event, String stream, long offset) {
        out.print(event + " " + nowMicros() + " " + stream.substring(PREFIX.length()) + " " + offset + "\n");
    }
}

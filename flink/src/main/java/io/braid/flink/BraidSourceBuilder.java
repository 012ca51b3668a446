package io.braid.flink;

import static java.util.Objects.requireNonNull;

import io.braid.client.Isolation;
import io.braid.client.Security;
import io.braid.internal.client.Arguments;
import io.braid.internal.flink.source.Bound;
import io.braid.internal.flink.source.SourceSettings;
import io.braid.internal.flink.source.StreamChoice;
import io.braid.internal.flink.source.ValueOnlySchema;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.runtime.Address;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a {@link BraidSource}. It needs servers, streams or a pattern, and a deserializer. A wrong value throws
 * an {@link IllegalArgumentException}.
 *
 * @param <T> what the source emits
 */
public final class BraidSourceBuilder<T> {
    private @Nullable String servers;
    private Security security = Security.none();
    private @Nullable StreamChoice streams;
    private @Nullable BraidDeserializationSchema<T> schema;
    private Bound start = BraidOffsets.earliest().bound();
    private @Nullable Bound stop;
    private Boundedness boundedness = Boundedness.CONTINUOUS_UNBOUNDED;
    private @Nullable String consumerGroup;
    private Isolation isolation = Isolation.READ_COMMITTED;
    private Duration discoveryInterval = Duration.ofSeconds(30);
    private boolean splitByGroup = true;
    private boolean failOnLoss = true;
    private long bufferBytes = 32 << 20;
    private Duration timeout = Duration.ofMinutes(2);

    BraidSourceBuilder() {}

    /** {@code HOST:PORT}, or several with commas between them. */
    public BraidSourceBuilder<T> setServers(String addresses) {
        Address.parseList(addresses);
        servers = addresses;
        return this;
    }

    /**
     * TLS and a user, by default neither. Files and variables are read in Flink's processes. A password that was given
     * as text becomes part of the job graph.
     */
    public BraidSourceBuilder<T> setSecurity(Security access) {
        security = requireNonNull(access, "security");
        return this;
    }

    public BraidSourceBuilder<T> setStreams(String... names) {
        return setStreams(List.of(names));
    }

    /** They must exist when the job first runs. */
    public BraidSourceBuilder<T> setStreams(Collection<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("A source needs at least one stream.");
        }
        names.forEach(Arguments::streamName);
        return choose(new StreamChoice(new LinkedHashSet<>(names), null));
    }

    /** Reads every stream whose whole name matches. */
    public BraidSourceBuilder<T> setStreamPattern(Pattern pattern) {
        return choose(new StreamChoice(Set.of(), requireNonNull(pattern, "pattern")));
    }

    public BraidSourceBuilder<T> setDeserializer(BraidDeserializationSchema<T> records) {
        schema = requireNonNull(records, "deserializer");
        return this;
    }

    /** {@code values} is given null for a record without a value. */
    public BraidSourceBuilder<T> setValueOnlyDeserializer(DeserializationSchema<T> values) {
        return setDeserializer(new ValueOnlySchema<>(requireNonNull(values, "deserializer")));
    }

    /** The default is the earliest. Lanes that are discovered later are always read from their earliest record. */
    public BraidSourceBuilder<T> setStartingOffsets(BraidOffsets offsets) {
        if (offsets.bound().kind() == Bound.Kind.SEALED) {
            throw new IllegalArgumentException("A source can stop at a seal, but not start there.");
        }
        start = offsets.bound();
        return this;
    }

    /** Stops before these offsets, and lets the job run in batch mode. */
    public BraidSourceBuilder<T> setBounded(BraidOffsets offsets) {
        return stopAt(offsets, Boundedness.BOUNDED);
    }

    /** Stops before these offsets, but counts as unbounded, so that the job runs in streaming mode. */
    public BraidSourceBuilder<T> setUnbounded(BraidOffsets offsets) {
        return stopAt(offsets, Boundedness.CONTINUOUS_UNBOUNDED);
    }

    /** Commits the positions of each completed checkpoint to this consumer group, which must have no members. */
    public BraidSourceBuilder<T> setConsumerGroup(String name) {
        Arguments.faultless(ConsumerGroupRequest.nameFault(name));
        consumerGroup = name;
        return this;
    }

    /** The default is {@link Isolation#READ_COMMITTED}. */
    public BraidSourceBuilder<T> setIsolation(Isolation level) {
        isolation = requireNonNull(level, "isolation");
        return this;
    }

    /** How often to look for new streams and streamlets: up to a year, by default 30 seconds. Zero is never. */
    public BraidSourceBuilder<T> setDiscoveryInterval(Duration interval) {
        discoveryInterval = interval.isZero()
                ? interval
                : Arguments.timeInRange("The discovery interval", interval, Duration.ofMillis(1), Duration.ofDays(365));
        return this;
    }

    /**
     * Whether in batch mode each group is a split, so that subtasks share a lane and its order is lost. By default so.
     */
    public BraidSourceBuilder<T> setSplitByGroup(boolean enabled) {
        splitByGroup = enabled;
        return this;
    }

    /** Whether records that are lost, expired or deleted before they are read fail the job, as by default. */
    public BraidSourceBuilder<T> setFailOnLoss(boolean enabled) {
        failOnLoss = enabled;
        return this;
    }

    /** Each subtask's heap for records fetched ahead: at least 1 KiB, by default 32 MiB. */
    public BraidSourceBuilder<T> setBufferBytes(long bytes) {
        bufferBytes = Arguments.bufferBytes(bytes);
        return this;
    }

    /** How long the cluster may be out of reach before the job fails. The default is two minutes. */
    public BraidSourceBuilder<T> setTimeout(Duration time) {
        timeout = Arguments.timeout(time);
        return this;
    }

    public BraidSource<T> build() {
        if (start.kind() == Bound.Kind.COMMITTED || (stop != null && stop.kind() == Bound.Kind.COMMITTED)) {
            required(consumerGroup, "a consumer group for its committed offsets. Call setConsumerGroup");
        }
        SourceSettings settings = new SourceSettings(
                required(servers, "servers. Call setServers"),
                security,
                required(streams, "something to read. Call setStreams or setStreamPattern"),
                start,
                stop,
                consumerGroup,
                isolation,
                discoveryInterval,
                splitByGroup,
                failOnLoss,
                bufferBytes,
                timeout);
        return new BraidSource<>(
                settings,
                boundedness,
                required(schema, "a deserializer. Call setDeserializer or setValueOnlyDeserializer"));
    }

    private BraidSourceBuilder<T> choose(StreamChoice choice) {
        if (streams != null) {
            throw new IllegalArgumentException("The source has its streams already. Give one list or one pattern.");
        }
        streams = choice;
        return this;
    }

    private BraidSourceBuilder<T> stopAt(BraidOffsets offsets, Boundedness mode) {
        if (offsets.bound().kind() == Bound.Kind.EARLIEST) {
            throw new IllegalArgumentException("A source that stops at the earliest offsets would read nothing.");
        }
        stop = offsets.bound();
        boundedness = mode;
        return this;
    }

    private static <V> V required(@Nullable V value, String what) {
        if (value == null) {
            throw new IllegalArgumentException("The source needs " + what + ".");
        }
        return value;
    }
}

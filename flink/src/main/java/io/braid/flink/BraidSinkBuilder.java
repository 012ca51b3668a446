package io.braid.flink;

import static java.util.Objects.requireNonNull;

import io.braid.client.Compression;
import io.braid.client.Security;
import io.braid.client.StreamConfig;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.producer.ProducerBuilder;
import io.braid.internal.flink.sink.SinkSettings;
import io.braid.internal.flink.sink.TransactionalIds;
import io.braid.internal.protocol.runtime.Address;
import java.time.Duration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a {@link BraidSink}. It needs servers and a serializer. A wrong value throws an
 * {@link IllegalArgumentException}.
 *
 * @param <T> what the sink takes
 */
public final class BraidSinkBuilder<T> {
    private @Nullable String servers;
    private Security security = Security.none();
    private @Nullable BraidSerializationSchema<T> schema;
    private DeliveryGuarantee guarantee = DeliveryGuarantee.AT_LEAST_ONCE;
    private @Nullable TransactionalIds ids;
    private @Nullable Duration transactionTimeout;
    private Compression compression = Compression.NONE;
    private int chunkBytes = 64 << 10;
    private Duration linger = Duration.ofMillis(1);
    private long bufferBytes = 32 << 20;
    private Duration deliveryTimeout = SinkSettings.DEFAULT_DELIVERY_TIMEOUT;
    private @Nullable StreamConfig missingStreams;

    BraidSinkBuilder() {}

    /** {@code HOST:PORT}, or several with commas between them. */
    public BraidSinkBuilder<T> setServers(String addresses) {
        Address.parseList(addresses);
        servers = addresses;
        return this;
    }

    /**
     * TLS and a user, by default neither. Files and variables are read in Flink's processes. A password that was given
     * as text becomes part of the job graph.
     */
    public BraidSinkBuilder<T> setSecurity(Security access) {
        security = requireNonNull(access, "security");
        return this;
    }

    public BraidSinkBuilder<T> setRecordSerializer(BraidSerializationSchema<T> records) {
        schema = requireNonNull(records, "serializer");
        return this;
    }

    /** The default is {@link DeliveryGuarantee#AT_LEAST_ONCE}. */
    public BraidSinkBuilder<T> setDeliveryGuarantee(DeliveryGuarantee level) {
        guarantee = requireNonNull(level, "guarantee");
        return this;
    }

    /**
     * Is needed for exactly-once, and refused otherwise. It has up to 240 characters, stays the same when the job is
     * restored, and is shared with no other sink that writes to the cluster.
     */
    public BraidSinkBuilder<T> setTransactionalIdPrefix(String prefix) {
        ids = new TransactionalIds(prefix);
        return this;
    }

    /**
     * For exactly-once, the longest time from a record to the next checkpoint, or to the end of a batch job: 100 ms to
     * 24 hours, by default 1 hour. It does not limit an outage.
     */
    public BraidSinkBuilder<T> setTransactionTimeout(Duration time) {
        transactionTimeout = ProducerBuilder.checkTransactionTimeout(time);
        return this;
    }

    /** The default is none. */
    public BraidSinkBuilder<T> setCompression(Compression codec) {
        compression = requireNonNull(codec, "compression");
        return this;
    }

    /** The size of a full chunk before compression: 64 B to 1 MiB, by default 64 KiB. */
    public BraidSinkBuilder<T> setChunkBytes(int bytes) {
        chunkBytes = ProducerBuilder.checkChunkBytes(bytes);
        return this;
    }

    /** How long a chunk that is not full may wait for more records: up to a minute, by default 1 ms. */
    public BraidSinkBuilder<T> setLinger(Duration time) {
        linger = ProducerBuilder.checkLinger(time);
        return this;
    }

    /** Each subtask's memory for records that are not stored yet: at least 1 KiB, by default 32 MiB. */
    public BraidSinkBuilder<T> setBufferBytes(long bytes) {
        bufferBytes = Arguments.bufferBytes(bytes);
        return this;
    }

    /** How long connecting, a record or a commit is retried before the job fails: up to 30 minutes, by default 2. */
    public BraidSinkBuilder<T> setDeliveryTimeout(Duration time) {
        deliveryTimeout = ProducerBuilder.checkDeliveryTimeout(time);
        return this;
    }

    /** Creates with {@code config} each stream that does not exist. By default a record for one fails the job. */
    public BraidSinkBuilder<T> setCreateMissingStreams(StreamConfig config) {
        missingStreams = requireNonNull(config, "config");
        return this;
    }

    public BraidSink<T> build() {
        if (servers == null) {
            throw new IllegalArgumentException("The sink needs servers. Call setServers.");
        }
        if (schema == null) {
            throw new IllegalArgumentException("The sink needs a serializer. Call setRecordSerializer.");
        }
        if (guarantee == DeliveryGuarantee.EXACTLY_ONCE && ids == null) {
            throw new IllegalArgumentException("An exactly-once sink needs a transactional id prefix.");
        }
        if (guarantee != DeliveryGuarantee.EXACTLY_ONCE && (ids != null || transactionTimeout != null)) {
            throw new IllegalArgumentException("Only an exactly-once sink has a transactional id prefix or a"
                    + " transaction time-out, and this one's delivery guarantee is " + guarantee + ".");
        }
        ProducerBuilder.checkLingerFits(linger, deliveryTimeout);
        SinkSettings settings = new SinkSettings(
                servers,
                security,
                guarantee,
                ids,
                transactionTimeout == null ? Duration.ofHours(1) : transactionTimeout,
                compression,
                chunkBytes,
                linger,
                bufferBytes,
                deliveryTimeout,
                missingStreams);
        return new BraidSink<>(settings, schema);
    }
}

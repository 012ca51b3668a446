package io.braid.flink;

import io.braid.client.TransactionToken;
import io.braid.internal.flink.sink.Attempt;
import io.braid.internal.flink.sink.RecordWriter;
import io.braid.internal.flink.sink.SinkFormat;
import io.braid.internal.flink.sink.SinkSettings;
import io.braid.internal.flink.sink.TransactionCommitter;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Writes a Flink job's elements to streams, at least once or exactly once.
 *
 * <pre>{@code
 * BraidSink<String> sink = BraidSink.<String>builder()
 *         .setServers("127.0.0.1:7400")
 *         .setRecordSerializer(BraidSerializationSchema.<String>builder()
 *                 .setStream("clicks")
 *                 .setValueSerializationSchema(new SimpleStringSchema())
 *                 .build())
 *         .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
 *         .setTransactionalIdPrefix("click-job")
 *         .build();
 * }</pre>
 *
 * @param <T> what it takes
 */
public final class BraidSink<T>
        implements Sink<T>, SupportsWriterState<T, Attempt>, SupportsCommitter<TransactionToken> {
    private static final long serialVersionUID = 1;

    private final SinkSettings settings;
    private final BraidSerializationSchema<T> schema;

    BraidSink(SinkSettings settings, BraidSerializationSchema<T> schema) {
        this.settings = settings;
        this.schema = schema;
    }

    public static <T> BraidSinkBuilder<T> builder() {
        return new BraidSinkBuilder<>();
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<T, Attempt> restoreWriter(WriterInitContext context, Collection<Attempt> restored)
            throws IOException {
        return RecordWriter.open(context, settings, schema, restored);
    }

    /** Every guarantee has one, so that a job which gives up exactly-once still commits what its savepoint holds. */
    @Override
    public Committer<TransactionToken> createCommitter(CommitterInitContext context) {
        return new TransactionCommitter(settings);
    }

    @Override
    public SimpleVersionedSerializer<Attempt> getWriterStateSerializer() {
        return SinkFormat.ATTEMPT;
    }

    @Override
    public SimpleVersionedSerializer<TransactionToken> getCommittableSerializer() {
        return SinkFormat.TOKEN;
    }
}

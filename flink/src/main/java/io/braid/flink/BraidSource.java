package io.braid.flink;

import io.braid.internal.flink.source.EnumeratorState;
import io.braid.internal.flink.source.LaneEnumerator;
import io.braid.internal.flink.source.LaneReader;
import io.braid.internal.flink.source.LaneSplit;
import io.braid.internal.flink.source.SourceSettings;
import io.braid.internal.flink.source.StateFormat;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.UserCodeClassLoader;

/**
 * Reads streams into a Flink job, with a split for each lane and its offset in every checkpoint.
 *
 * <pre>{@code
 * BraidSource<String> source = BraidSource.<String>builder()
 *         .setServers("127.0.0.1:7400")
 *         .setStreams("clicks")
 *         .setValueOnlyDeserializer(new SimpleStringSchema())
 *         .build();
 * }</pre>
 *
 * @param <T> what it emits
 */
public final class BraidSource<T> implements Source<T, LaneSplit, EnumeratorState>, ResultTypeQueryable<T> {
    private static final long serialVersionUID = 1;

    private final SourceSettings settings;
    private final Boundedness boundedness;
    private final BraidDeserializationSchema<T> schema;

    BraidSource(SourceSettings settings, Boundedness boundedness, BraidDeserializationSchema<T> schema) {
        this.settings = settings;
        this.boundedness = boundedness;
        this.schema = schema;
    }

    public static <T> BraidSourceBuilder<T> builder() {
        return new BraidSourceBuilder<>();
    }

    @Override
    public Boundedness getBoundedness() {
        return boundedness;
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return schema.getProducedType();
    }

    @Override
    public SourceReader<T, LaneSplit> createReader(SourceReaderContext context) throws Exception {
        schema.open(new DeserializationSchema.InitializationContext() {
            @Override
            public MetricGroup getMetricGroup() {
                return context.metricGroup().addGroup("deserializer");
            }

            @Override
            public UserCodeClassLoader getUserCodeClassLoader() {
                return context.getUserCodeClassLoader();
            }
        });
        return new LaneReader<>(context, settings, schema);
    }

    @Override
    public SplitEnumerator<LaneSplit, EnumeratorState> createEnumerator(SplitEnumeratorContext<LaneSplit> context) {
        return restoreEnumerator(context, EnumeratorState.INITIAL);
    }

    @Override
    public SplitEnumerator<LaneSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<LaneSplit> context, EnumeratorState state) {
        return new LaneEnumerator(context, settings, state);
    }

    @Override
    public SimpleVersionedSerializer<LaneSplit> getSplitSerializer() {
        return StateFormat.SPLIT;
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return StateFormat.ENUMERATOR;
    }
}

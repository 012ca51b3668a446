package io.braid.internal.cli.records;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Isolation;
import io.braid.client.LaneRange;
import io.braid.client.Position;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.cli.options.ConsumerGroupName;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.options.LaneOptions;
import io.braid.internal.cli.options.StartConverter;
import io.braid.internal.cli.options.StreamName;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Which records consume reads, and from where: a picocli mixin. */
final class Selection {
    record Range(long firstOffset, long endOffset) {}

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    @Parameters(
            arity = "0..1",
            paramLabel = "STREAM",
            converter = StreamName.class,
            description = "The stream to read.")
    @Nullable
    String stream;

    @Option(
            names = "--pattern",
            paramLabel = "REGEX",
            converter = Converters.Regex.class,
            description = "Instead of STREAM: every stream whose whole name matches, new ones too.")
    @Nullable
    Pattern pattern;

    @Option(
            names = "--from",
            paramLabel = "START",
            converter = StartConverter.class,
            description = "earliest (the default), latest, an OFFSET in one lane, -N for each lane's"
                    + " last N records, a time such as 2031-05-04T12:00:00Z, or an age such as 15m.")
    @Nullable
    Start from;

    @Option(
            names = "--range",
            paramLabel = "FIRST..END",
            converter = RangeConverter.class,
            description = "Read one lane's offsets from FIRST to before END, as 'braid stream groups' lists them.")
    @Nullable
    Range range;

    @Option(
            names = "--reset",
            paramLabel = "fail|earliest|latest",
            description = "What to do when the next record has been trimmed or has expired. Default: fail.")
    ResetPolicy reset = ResetPolicy.FAIL;

    @Option(names = "--uncommitted", description = "Also read the records of open and aborted transactions.")
    boolean uncommitted;

    @Option(
            names = "--group",
            paramLabel = "G",
            converter = ConsumerGroupName.class,
            description = "Share the reading with the other members of this consumer group, go on where it stopped,"
                    + " and commit what is printed. --from then counts only for a stream or pattern that is new to it.")
    @Nullable
    String consumerGroup;

    @Option(
            names = "--shared",
            description = "With --group: let several members drain one lane, in no order and at least once.")
    boolean shared;

    @Mixin
    LaneOptions lanes = new LaneOptions();

    /** Refuses options that do not go together. It needs no cluster. */
    void check() {
        require((stream == null) != (pattern == null), "Give either a STREAM or --pattern.");
        require(range == null || from == null, "Give --from or --range, not both.");
        require(
                pattern == null || !(hasOffset() || lanes.areGiven()),
                "--pattern reads whole streams. An offset, --range, --streamlet and --lane need a STREAM.");
        require(
                consumerGroup == null || !(hasOffset() || lanes.areGiven()),
                "--group reads whole streams, and takes no offset, --range, --streamlet or --lane. 'braid group seek'"
                        + " moves a consumer group.");
        require(consumerGroup != null || !shared, "--shared needs --group.");
    }

    Consumer open(Braid braid) {
        Consumer.Builder builder = builder(braid);
        if (pattern != null) {
            return builder.pattern(pattern).build();
        }
        StreamInfo info = braid.admin().describeStream(requireNonNull(stream));
        List<StreamLane> chosen = lanes.choose(info, hasOffset());
        if (range != null) {
            return builder.ranges(new LaneRange(chosen.get(0), range.firstOffset(), range.endOffset()))
                    .build();
        }
        // By name, it also follows streamlets that are added later.
        return (lanes.areGiven() ? builder.lanes(chosen) : builder.streams(info.name())).build();
    }

    ConsumerGroupMember join(Braid braid) {
        ConsumerGroupMember.Builder member = wholeStreams(braid).consumerGroup(requireNonNull(consumerGroup));
        // Whoever reads the output may take any time, as with a pager.
        return (shared ? member.shared() : member)
                .maxPollInterval(Duration.ofDays(1))
                .build();
    }

    /** Where the whole streams end now. */
    List<Position> ends(Braid braid) {
        try (Consumer consumer = wholeStreams(braid).from(Start.latest()).build()) {
            return consumer.positions();
        }
    }

    private Consumer.Builder wholeStreams(Braid braid) {
        return pattern != null
                ? builder(braid).pattern(pattern)
                : builder(braid).streams(requireNonNull(stream));
    }

    private Consumer.Builder builder(Braid braid) {
        return braid.consumer()
                .from(from == null ? Start.earliest() : from)
                .whenBehindStart(reset)
                .isolation(uncommitted ? Isolation.READ_UNCOMMITTED : Isolation.READ_COMMITTED);
    }

    private boolean hasOffset() {
        return range != null || (from != null && from.kind() == Start.Kind.OFFSET);
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), otherwise);
        }
    }

    static final class RangeConverter implements ITypeConverter<Range> {
        @Override
        public Range convert(String text) {
            String[] offsets = text.strip().split("\\.\\.", -1);
            try {
                Range range =
                        new Range(Long.parseLong(offsets[0]), offsets.length == 2 ? Long.parseLong(offsets[1]) : -1);
                if (range.firstOffset() >= 0 && range.firstOffset() <= range.endOffset()) {
                    return range;
                }
            } catch (NumberFormatException e) {
                // The sentence below covers it.
            }
            throw new TypeConversionException("'" + text + "' is not a range. Write the first offset and the one after"
                    + " the last, such as 1000..2000.");
        }
    }
}

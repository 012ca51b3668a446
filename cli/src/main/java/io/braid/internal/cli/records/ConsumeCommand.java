package io.braid.internal.cli.records;

import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.RecordHandler;
import io.braid.client.RecordView;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.cli.format.JsonRecordWriter;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.options.StreamName;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints a stream's records. */
@Command(
        name = "consume",
        header = "Print a stream's records, and wait for more.",
        description = "Records are in order within each lane. Lanes are interleaved.",
        sortOptions = false)
public final class ConsumeCommand implements Runnable {
    private static final Duration IDLE_WAIT = Duration.ofMillis(250);

    @Spec
    CommandSpec command = CommandSpec.create();

    @Parameters(paramLabel = "STREAM", converter = StreamName.class, description = "The stream to read.")
    String stream = "";

    @Option(
            names = "--from",
            paramLabel = "START",
            converter = StartConverter.class,
            description = "earliest (the default), latest, an OFFSET in one lane, -N for each lane's"
                    + " last N records, a time such as 2031-05-04T12:00:00Z, or an age such as 15m.")
    Start from = Start.earliest();

    @Option(names = "--to-end", description = "Stop at what is now the end of the stream.")
    boolean toEnd;

    @Option(names = "--max", paramLabel = "N", description = "Stop after N records.")
    long max = Long.MAX_VALUE;

    @Option(names = "--streamlet", paramLabel = "S", description = "Read only this streamlet. The first is 0.")
    @Nullable
    Integer streamlet;

    @Option(names = "--lane", paramLabel = "L", description = "Read only this lane of each streamlet. The first is 0.")
    @Nullable
    Integer lane;

    @Mixin
    FormatOptions text = new FormatOptions();

    @Mixin
    ServersOption cluster = new ServersOption();

    private final Output out;
    private final PrintStream err;
    private long printed;
    private long gaps;

    ConsumeCommand(Terminal terminal) {
        out = terminal.out();
        err = terminal.err();
    }

    @Override
    public void run() {
        if (max < 0) {
            throw new ParameterException(command.commandLine(), "--max must be 0 or more, but is " + max + ".");
        }
        try {
            read(printer());
        } catch (Output.ClosedException e) {
            requireNoGaps();
            throw e;
        }
        requireNoGaps();
    }

    private void requireNoGaps() {
        if (gaps > 0) {
            throw new CommandException("The output lacks lost records in " + Words.count(gaps, "place") + ".");
        }
    }

    private void read(RecordHandler printer) {
        try (Braid braid = Braid.connect(cluster.servers())) {
            StreamInfo info = braid.admin().describeStream(stream);
            try (Consumer consumer =
                    braid.consumer().lanes(chosenLanes(info)).from(from).build()) {
                print(consumer, toEnd ? new Ends(consumer, info.config()) : null, printer);
            }
        } finally {
            out.flush();
        }
    }

    private void print(Consumer consumer, @Nullable Ends ends, RecordHandler printer) {
        RecordHandler handler = record -> {
            if (ends == null || ends.includes(record)) {
                printer.onRecord(record);
                printed++;
            }
        };
        boolean idle = false;
        while (printed < max && (ends == null || !ends.areReached())) {
            if (idle) {
                out.flush();
                out.checkOpen();
            }
            int wanted = (int) Math.min(Integer.MAX_VALUE, max - printed);
            try {
                idle = consumer.poll(idle ? IDLE_WAIT : Duration.ZERO, wanted, handler) == 0;
            } catch (DataLostException gap) {
                out.flush();
                err.println(gap.getMessage());
                gaps++;
            }
        }
    }

    private RecordHandler printer() {
        ByteBuffer separator = ByteBuffer.wrap(text.keySeparator());
        if (!text.isJson()) {
            return record -> printLine(record, separator);
        }
        JsonRecordWriter json = new JsonRecordWriter(out);
        return record -> json.write(record.toRecord());
    }

    private void printLine(RecordView record, ByteBuffer separator) {
        ByteBuffer key = separator.hasRemaining() ? record.key() : null;
        if (key != null) {
            out.write(key);
            out.write(separator);
        }
        ByteBuffer value = record.value();
        if (value != null) {
            out.write(value);
        }
        out.write('\n');
    }

    private List<StreamLane> chosenLanes(StreamInfo info) {
        List<StreamLane> lanes = info.lanes().stream()
                .filter(each ->
                        (streamlet == null || each.streamlet() == streamlet) && (lane == null || each.lane() == lane))
                .toList();
        int lastLane = info.config().activeGroups() - 1;
        String choices = "--streamlet from 0 to " + (info.config().streamlets() - 1)
                + (lastLane == 0 && lane == null ? "." : " and --lane from 0 to " + lastLane + ".");
        if (lanes.isEmpty()) {
            throw new ParameterException(
                    command.commandLine(), "Stream '" + stream + "' has no such lane. Use " + choices);
        }
        if (lanes.size() > 1 && from.kind() == Start.Kind.OFFSET) {
            throw new ParameterException(
                    command.commandLine(),
                    "An offset needs one lane, because each lane counts its own. Choose it with " + choices);
        }
        return lanes;
    }
}

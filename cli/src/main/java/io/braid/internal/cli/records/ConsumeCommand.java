package io.braid.internal.cli.records;

import io.braid.client.BehindStartException;
import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.RecordHandler;
import io.braid.client.RecordSource;
import io.braid.client.RecordView;
import io.braid.internal.cli.format.JsonRecordWriter;
import io.braid.internal.cli.format.Words;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Output;
import io.braid.internal.cli.terminal.Terminal;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Prints a stream's records. */
@Command(
        name = "consume",
        header = "Print a stream's records, and wait for more.",
        description = "Records are in order within each lane, and lanes are interleaved. It ends with a sealed stream.",
        sortOptions = false)
public final class ConsumeCommand implements Runnable {
    private static final Duration IDLE_WAIT = Duration.ofMillis(250);

    @Spec
    CommandSpec command = CommandSpec.create();

    @Mixin
    Selection selection = new Selection();

    @Option(
            names = "--to-end",
            description = "Stop at what is now the end of the stream. With --group: once the consumer group is there.")
    boolean toEnd;

    @Option(names = "--max", paramLabel = "N", description = "Stop after N records.")
    long max = Long.MAX_VALUE;

    @Mixin
    FormatOptions text = new FormatOptions();

    @Mixin
    ServersOption cluster = new ServersOption();

    private final Terminal terminal;
    private final Output out;
    private final PrintStream err;
    private long printed;
    private long gaps;

    ConsumeCommand(Terminal terminal) {
        this.terminal = terminal;
        out = terminal.out();
        err = terminal.err();
    }

    @Override
    public void run() {
        if (max < 0) {
            throw new ParameterException(command.commandLine(), "--max must be 0 or more, but is " + max + ".");
        }
        selection.check();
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
        try (Braid braid = cluster.connect(terminal)) {
            if (selection.consumerGroup == null) {
                print(selection.open(braid), printer);
            } else {
                try (GroupReading reading = new GroupReading(braid, selection, toEnd, out)) {
                    reading.run((member, wait) -> poll(member, wait, counting(printer)), () -> printed < max);
                }
            }
        } catch (BehindStartException e) {
            throw new CommandException(e.getMessage() + " With --reset earliest, consume skips such records.");
        } finally {
            out.flush();
        }
    }

    private void print(Consumer consumer, RecordHandler printer) {
        Ends ends = toEnd ? new Ends(consumer) : null;
        RecordHandler counting = counting(printer);
        RecordHandler handler = record -> {
            if (ends == null || ends.includes(record)) {
                counting.onRecord(record);
            }
        };
        boolean idle = false;
        while (printed < max && !consumer.hasEnded() && (ends == null || !ends.areReached())) {
            if (idle) {
                out.flush();
                out.checkOpen();
            }
            idle = poll(consumer, idle ? IDLE_WAIT : Duration.ZERO, handler) == 0;
        }
    }

    private int poll(RecordSource source, Duration wait, RecordHandler handler) {
        try {
            return source.poll(wait, (int) Math.min(Integer.MAX_VALUE, max - printed), handler);
        } catch (DataLostException gap) {
            out.flush();
            err.println(gap.getMessage());
            gaps++;
            return 0;
        }
    }

    private RecordHandler counting(RecordHandler printer) {
        return record -> {
            printer.onRecord(record);
            printed++;
        };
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
}

package io.braid.internal.cli.records;

import io.braid.client.BehindStartException;
import io.braid.client.Braid;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.RecordHandler;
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
import org.jspecify.annotations.Nullable;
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

    @Option(names = "--to-end", description = "Stop at what is now the end of the stream.")
    boolean toEnd;

    @Option(names = "--max", paramLabel = "N", description = "Stop after N records.")
    long max = Long.MAX_VALUE;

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
        try (Braid braid = Braid.connect(cluster.servers());
                Consumer consumer = selection.open(braid)) {
            print(consumer, toEnd ? new Ends(consumer) : null, printer);
        } catch (BehindStartException e) {
            throw new CommandException(e.getMessage() + " With --reset earliest, consume skips such records.");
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
        while (printed < max && !consumer.hasEnded() && (ends == null || !ends.areReached())) {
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
}

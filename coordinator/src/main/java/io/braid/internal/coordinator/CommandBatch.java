package io.braid.internal.coordinator;

import io.braid.internal.protocol.wire.MalformedException;
import io.braid.internal.protocol.wire.Sections;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One entry of the consensus log: a header section, and a mandatory section for each command.
 *
 * @param token random, so that the proposer knows the entry as its own
 */
record CommandBatch(long token, List<Command> commands) {
    private static final int HEADER = 0;

    /** A command's permanent tag is its place here, counted from 1. */
    static final List<Class<? extends Command>> TYPES = List.of(
            Command.RegisterNode.class,
            Command.AllocateProducerId.class,
            Command.AddStreams.class,
            Command.RemoveStreams.class,
            Command.Advance.class,
            Command.Checkpoint.class,
            Command.MarkDown.class,
            Command.Report.class,
            Command.MarkLeaving.class,
            Command.RaiseEpoch.class,
            Command.MoveHome.class,
            Command.RetirePoorlySpread.class,
            Command.AddReplica.class,
            Command.VerifyReplica.class,
            Command.TrimReplicas.class,
            Command.WriteOff.class,
            Command.Alter.class,
            Command.Release.class,
            Command.RemoveSpans.class,
            Command.AllocateDraft.class,
            Command.Swap.class,
            Command.ChangeIndex.class,
            Command.DropRuns.class,
            Command.Rehome.class,
            Command.OpenLog.class,
            Command.Drain.class,
            Command.Claim.class,
            Command.Enlist.class,
            Command.End.class,
            Command.Decide.class,
            Command.Confirm.class,
            Command.AbortAll.class,
            Command.Expire.class,
            Command.InitKafka.class,
            Command.JoinKafka.class,
            Command.EndKafka.class,
            Command.SetUser.class);

    private static final int[] TAGS =
            IntStream.rangeClosed(HEADER, TYPES.size()).toArray();

    record Header(Format format, long token) {}

    /** The start of an entry, to which any number of {@link #section}s may be appended. */
    static ByteBuf header(long token) {
        return section(HEADER, new Header(Format.CURRENT, token));
    }

    static ByteBuf section(Command command) {
        return section(TYPES.indexOf(command.getClass()) + 1, command);
    }

    /** Throws {@link MalformedException} when the entry is damaged or needs a later release. */
    static CommandBatch decode(byte[] entry) {
        List<Sections.Section> sections = Sections.read(Unpooled.wrappedBuffer(entry), TAGS);
        Header header = Wire.read(Sections.only(sections, HEADER), Header.class);
        header.format().requireReadable();
        List<Command> commands = new ArrayList<>();
        for (Sections.Section section : sections) {
            if (section.tag() != HEADER) {
                commands.add(Wire.read(section.body(), TYPES.get(section.tag() - 1)));
            }
        }
        return new CommandBatch(header.token(), commands);
    }

    private static ByteBuf section(int tag, Object record) {
        ByteBuf body = Unpooled.buffer();
        Wire.write(body, record);
        ByteBuf section = Unpooled.buffer(Sections.HEADER_BYTES + body.readableBytes());
        Sections.write(section, tag, true, body);
        return section;
    }
}

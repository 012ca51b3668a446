package io.braid.internal.protocol.message;

/** Asks a broker which of its cores own some logs. It is a hint for {@link Hello#core}: any core takes any request. */
public record LocateCores(int[] logIds) implements Request<LocateCores.Result> {
    /**
     * The owners.
     *
     * @param cores one for each log, or {@link Hello#ANY_CORE}; empty from a node that moves no connections
     */
    public record Result(int[] cores) {}
}

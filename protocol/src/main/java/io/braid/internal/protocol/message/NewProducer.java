package io.braid.internal.protocol.message;

/** Asks for a producer id. Ids are consecutive, so producers spread evenly over a streamlet's lanes. */
public record NewProducer() implements Request<NewProducer.Result> {
    public record Result(long producerId) {}
}

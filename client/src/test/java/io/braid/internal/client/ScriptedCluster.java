package io.braid.internal.client;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A coordinator and brokers in a few lines, with switches for the faults that a client must survive. */
final class ScriptedCluster implements Endpoint {
    static final Address COORDINATOR = new Address("coordinator", 7400);
    static final List<Address> BROKERS =
            List.of(new Address("broker0", 7400), new Address("broker1", 7400), new Address("dead", 7400));

    final ScriptedBroker broker;
    final List<Request<?>> requests = new ArrayList<>();
    /** Fails the requests for which it has a failure, before they are carried out. */
    Function<Request<?>, Failure> refusal = request -> null;
    /** The broker that the routes name. The first two answer from the same lanes, and the third is dead. */
    int brokerId;

    /** Whether a broker that the routes do not name refuses to serve. */
    boolean checksOwner;

    /** The streams on which the user has no permission. Only lookups heed it. */
    final Set<String> hidden = new HashSet<>();

    /** What {@link AcceptLoss} gives up. */
    List<String> losses = List.of();

    /** For each stopped address, the requests and answers that wait for it to go on. */
    private final Map<Address, List<Runnable>> stopped = new LinkedHashMap<>();

    private final Map<String, StreamEntry> streams = new TreeMap<>();
    private long lastStreamId;
    private long lastProducerId;

    ScriptedCluster(Simulator simulator) {
        SimLoop loop = simulator.newProcess("cluster").newLoop();
        broker = new ScriptedBroker(loop);
        List.of(COORDINATOR, BROKERS.get(0), BROKERS.get(1))
                .forEach(address -> simulator.network().serve(loop, address, new Node(address)));
    }

    /** As SIGSTOP: its connections stay open, and nothing comes out of them. */
    void stop(Address address) {
        stopped.put(address, new ArrayList<>());
    }

    void resume(Address address) {
        stopped.remove(address).forEach(Runnable::run);
    }

    StreamEntry create(String name, int streamlets) {
        return create(name, new StreamSpec(streamlets, 1, 3, Durability.REPLICATED, 0, 1 << 20, 2));
    }

    StreamEntry create(String name, StreamSpec spec) {
        StreamEntry stream = new StreamEntry(name, ++lastStreamId, spec, false);
        streams.put(name, stream);
        IntStream.range(0, spec.lanes()).forEach(index -> broker.addLane(LaneId.of(stream.streamId(), index)));
        return stream;
    }

    void setRecordLimit(String name, int bytes) {
        StreamEntry stream = streams.get(name);
        StreamSpec spec = stream.spec().withTraits(stream.spec().traits(), bytes);
        streams.put(name, new StreamEntry(name, stream.streamId(), spec, stream.sealed()));
    }

    void delete(String name) {
        broker.removeLanes(streams.remove(name).streamId());
    }

    long laneId(String stream, int index) {
        return LaneId.of(streams.get(stream).streamId(), index);
    }

    List<String> values(String stream, int index) {
        return broker.values(laneId(stream, index));
    }

    <T> List<T> requests(Class<T> type) {
        return requests.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Two logs, so that requests have several sections and consumers several sessions. */
    static int logOf(long laneId) {
        return 1 + (int) ((LaneId.streamId(laneId) + LaneId.index(laneId)) % 2);
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        requests.add(request);
        Failure failure = refusal.apply(request);
        if (failure != null) {
            reply.fail(failure);
        } else if (request instanceof Produce produce) {
            broker.produce(produce, payload, reply.to(produce));
        } else if (request instanceof Fetch fetch) {
            broker.fetch(fetch, reply.to(fetch));
        } else if (request instanceof FindOffsets find) {
            reply.to(find).ok(broker.find(find));
        } else if (request instanceof Identify identify) {
            reply.to(identify).ok(new Identify.Result("cluster", 9, true));
        } else if (request instanceof NewProducer newProducer) {
            reply.to(newProducer).ok(new NewProducer.Result(++lastProducerId));
        } else if (request instanceof LookupStreams lookup) {
            reply.to(lookup).ok(lookUp(lookup.names()));
        } else if (request instanceof CreateStreams create) {
            create.names().forEach(name -> create(name, create.spec()));
            reply.to(create)
                    .ok(new CreateStreams.Result(
                            lastStreamId + 1 - create.names().size(), create.spec()));
        } else if (request instanceof AcceptLoss accept) {
            reply.to(accept).ok(new AcceptLoss.Result(losses));
            losses = accept.confirmed() ? List.of() : losses;
        } else if (request instanceof ListStreams list) {
            List<StreamEntry> rest = streams.values().stream()
                    .filter(stream -> stream.name().compareTo(list.after()) > 0)
                    .toList();
            reply.to(list).ok(new ListStreams.Result(rest.subList(0, Math.min(2, rest.size())), rest.size() > 2, 0));
        }
        payload.release();
    }

    /** Answers in small pages. */
    private LookupStreams.Result lookUp(List<String> names) {
        List<String> page = names.subList(0, Math.min(names.size(), 100));
        List<LookupStreams.StreamRoute> routes = page.stream()
                .filter(name -> streams.containsKey(name) && !hidden.contains(name))
                .map(name -> new LookupStreams.StreamRoute(
                        streams.get(name),
                        IntStream.range(0, streams.get(name).spec().lanes())
                                .map(index -> logOf(laneId(name, index)))
                                .toArray(),
                        List.of(),
                        new int[0]))
                .toList();
        return new LookupStreams.Result(
                "cluster",
                page.size(),
                routes,
                List.of(new LookupStreams.LogRoute(1, brokerId, 1), new LookupStreams.LogRoute(2, brokerId, 1)),
                IntStream.range(0, BROKERS.size())
                        .mapToObj(id -> new NodeAddress(id, BROKERS.get(id)))
                        .toList(),
                0,
                page.stream().filter(hidden::contains).toList());
    }

    private final class Node implements Endpoint {
        private final Address address;

        Node(Address address) {
            this.address = address;
        }

        @Override
        public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
            whenRunning(() -> {
                if (checksOwner
                        && MessageType.of(request).role() == Role.BROKER
                        && !address.equals(BROKERS.get(brokerId))) {
                    payload.release();
                    reply.fail(ErrorCode.NOT_OWNER.because("The log has moved."));
                } else {
                    ScriptedCluster.this.call(
                            request,
                            payload,
                            Reply.withPayload(
                                    (response, bytes) -> whenRunning(() -> reply.ok(response, bytes)),
                                    failure -> whenRunning(() -> reply.fail(failure))));
                }
            });
        }

        private void whenRunning(Runnable task) {
            if (stopped.containsKey(address)) {
                stopped.get(address).add(task);
            } else {
                task.run();
            }
        }
    }
}

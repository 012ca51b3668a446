package io.braid.internal.kafka;

import io.braid.internal.kafka.admin.ClusterDescription;
import io.braid.internal.kafka.admin.ConfigCalls;
import io.braid.internal.kafka.admin.CreateTopicsCall;
import io.braid.internal.kafka.admin.DeleteTopicsCall;
import io.braid.internal.kafka.admin.Listings;
import io.braid.internal.kafka.admin.MetadataCall;
import io.braid.internal.kafka.admin.PartitionGrowth;
import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.fetch.Fetches;
import io.braid.internal.kafka.group.AssignedCalls;
import io.braid.internal.kafka.group.ClassicCalls;
import io.braid.internal.kafka.group.Coordinators;
import io.braid.internal.kafka.group.GroupAdmin;
import io.braid.internal.kafka.group.Home;
import io.braid.internal.kafka.group.OffsetCommits;
import io.braid.internal.kafka.group.OffsetDeletions;
import io.braid.internal.kafka.group.OffsetFetches;
import io.braid.internal.kafka.partition.DeleteRecordsCall;
import io.braid.internal.kafka.partition.EpochEnds;
import io.braid.internal.kafka.partition.ListOffsetsCall;
import io.braid.internal.kafka.partition.ProducerListing;
import io.braid.internal.kafka.produce.ProduceCall;
import io.braid.internal.kafka.transaction.Producers;
import io.braid.internal.kafka.transaction.TransactionListings;
import io.braid.internal.kafka.wire.Call;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.MetadataRequest;

/** Every request that is offered, with its versions and what answers it on one core. */
final class Apis implements Consumer<Call> {
    /** From this version on, only Kafka's brokers send AddPartitionsToTxn. */
    private static final short LAST_OF_CLIENTS_ADDS = 3;

    private record Api(short newest, Consumer<Call> handler) {}

    private final Map<ApiKeys, Api> offered = new EnumMap<>(ApiKeys.class);

    Apis(Cluster cluster) {
        Routes routes = new Routes(cluster);
        offerData(new Leads(routes));
        offerAdmin(routes);
        offerConsumerGroups(routes);
        offerTransactions(routes);
        // A connection answers these itself until it is let in, and they have no place after that.
        for (ApiKeys key : List.of(ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE)) {
            offer(key, (Call call, AbstractRequest request) -> call.fail(Errors.ILLEGAL_SASL_STATE));
        }
        offer(
                ApiKeys.API_VERSIONS,
                (Call call, ApiVersionsRequest request) -> Versions.answer(cluster, versions(), call, request));
    }

    @Override
    public void accept(Call call) {
        ApiKeys key = call.request().apiKey();
        Api api = offered.get(key);
        if (api == null || call.version() > api.newest) {
            call.hangUp("Braid does not offer version " + call.version() + " of " + key.name + ".");
        } else {
            api.handler.accept(call);
        }
    }

    private void offerData(Leads leads) {
        offer(ApiKeys.PRODUCE, leads, ProduceCall::start);
        offer(ApiKeys.FETCH, new Fetches(leads), Fetches::fetch);
        offer(ApiKeys.LIST_OFFSETS, leads, ListOffsetsCall::start);
        offer(ApiKeys.OFFSET_FOR_LEADER_EPOCH, leads, EpochEnds::answer);
        offer(ApiKeys.DELETE_RECORDS, leads, DeleteRecordsCall::start);
        offer(ApiKeys.DESCRIBE_PRODUCERS, leads, ProducerListing::answer);
    }

    private void offerAdmin(Routes routes) {
        ConfigCalls configs = new ConfigCalls(routes);
        Listings listings = new Listings(routes);
        offer(
                ApiKeys.METADATA,
                (Call call, MetadataRequest request) -> MetadataCall.start(routes, listings, call, request));
        offer(ApiKeys.DESCRIBE_CLUSTER, routes, ClusterDescription::describe);
        offer(ApiKeys.LIST_PARTITION_REASSIGNMENTS, ClusterDescription::listReassignments);
        offer(ApiKeys.CREATE_TOPICS, routes, CreateTopicsCall::start);
        offer(ApiKeys.DELETE_TOPICS, routes, DeleteTopicsCall::start);
        offer(ApiKeys.CREATE_PARTITIONS, routes, PartitionGrowth::answer);
        offer(ApiKeys.DESCRIBE_CONFIGS, configs::describe);
        offer(ApiKeys.ALTER_CONFIGS, configs::replace);
        offer(ApiKeys.INCREMENTAL_ALTER_CONFIGS, configs::change);
    }

    private void offerConsumerGroups(Routes routes) {
        Home home = new Home(routes);
        ClassicCalls classic = new ClassicCalls(home);
        OffsetCommits commits = new OffsetCommits(routes, home);
        GroupAdmin admin = new GroupAdmin(home, routes.cluster());
        offer(ApiKeys.FIND_COORDINATOR, new Coordinators(routes, home)::find);
        offer(ApiKeys.JOIN_GROUP, classic::join);
        offer(ApiKeys.SYNC_GROUP, classic::sync);
        offer(ApiKeys.HEARTBEAT, classic::heartbeat);
        offer(ApiKeys.LEAVE_GROUP, classic::leave);
        offer(ApiKeys.CONSUMER_GROUP_HEARTBEAT, new AssignedCalls(home, routes.cluster())::heartbeat);
        offer(ApiKeys.OFFSET_COMMIT, commits::commit);
        offer(ApiKeys.TXN_OFFSET_COMMIT, commits::commitInTransaction);
        offer(ApiKeys.OFFSET_FETCH, new OffsetFetches(routes, home)::fetch);
        offer(ApiKeys.OFFSET_DELETE, new OffsetDeletions(routes, home)::delete);
        offer(ApiKeys.LIST_GROUPS, admin::list);
        offer(ApiKeys.DESCRIBE_GROUPS, admin::describeClassic);
        offer(ApiKeys.CONSUMER_GROUP_DESCRIBE, admin::describeAssigned);
        offer(ApiKeys.DELETE_GROUPS, admin::delete);
    }

    private void offerTransactions(Routes routes) {
        Producers producers = new Producers(routes);
        TransactionListings listings = new TransactionListings(routes);
        offer(ApiKeys.INIT_PRODUCER_ID, producers::init);
        offer(ApiKeys.ADD_PARTITIONS_TO_TXN, producers::addPartitions);
        offer(ApiKeys.ADD_OFFSETS_TO_TXN, producers::addOffsets);
        offer(ApiKeys.END_TXN, producers::end);
        offer(ApiKeys.LIST_TRANSACTIONS, listings::list);
        offer(ApiKeys.DESCRIBE_TRANSACTIONS, listings::describe);
    }

    /** Produce is said to start at version 0, as Kafka says it: librdkafka compresses only for a broker that does. */
    private ApiVersionsResponseData.ApiVersionCollection versions() {
        ApiVersionsResponseData.ApiVersionCollection versions = new ApiVersionsResponseData.ApiVersionCollection();
        offered.forEach((key, api) -> versions.add(new ApiVersionsResponseData.ApiVersion()
                .setApiKey(key.id)
                .setMinVersion(key == ApiKeys.PRODUCE ? 0 : key.oldestVersion())
                .setMaxVersion(api.newest)));
        return versions;
    }

    private <C, R extends AbstractRequest> void offer(ApiKeys key, C context, Handler<C, R> handler) {
        offer(key, (Call call, R request) -> handler.handle(context, call, request));
    }

    @SuppressWarnings("unchecked") // Each key has one class of request.
    private <R extends AbstractRequest> void offer(ApiKeys key, BiConsumer<Call, R> handler) {
        short newest = key == ApiKeys.ADD_PARTITIONS_TO_TXN ? LAST_OF_CLIENTS_ADDS : key.latestVersion(false);
        offered.put(key, new Api(newest, call -> handler.accept(call, (R) call.request())));
    }

    private interface Handler<C, R> {
        void handle(C context, Call call, R request);
    }
}

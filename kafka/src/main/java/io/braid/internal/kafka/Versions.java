package io.braid.internal.kafka;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.wire.Call;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;

/** Answers ApiVersions. */
final class Versions {
    /** Clients that find these give each transaction an epoch of its own, and may use the newer consumer protocol. */
    private static final Map<String, Short> FEATURES =
            new TreeMap<>(Map.of("transaction.version", (short) 2, "group.version", (short) 1));

    private Versions() {}

    static void answer(
            Cluster cluster,
            ApiVersionsResponseData.ApiVersionCollection offered,
            Call call,
            ApiVersionsRequest request) {
        ApiVersionsRequestData data = request.data();
        if (request.hasUnsupportedRequestVersion()) {
            call.fail(Errors.UNSUPPORTED_VERSION);
        } else if (!request.isValid()) {
            call.fail(Errors.INVALID_REQUEST);
        } else if (data.clusterId() != null
                && (!data.clusterId().equals(cluster.clusterId()) || data.nodeId() != cluster.nodeId())) {
            call.fail(Errors.REBOOTSTRAP_REQUIRED);
        } else {
            ApiVersionsResponseData response =
                    new ApiVersionsResponseData().setApiKeys(offered).setFinalizedFeaturesEpoch(0);
            FEATURES.forEach((name, level) -> {
                response.supportedFeatures()
                        .add(new ApiVersionsResponseData.SupportedFeatureKey()
                                .setName(name)
                                .setMinVersion(level)
                                .setMaxVersion(level));
                response.finalizedFeatures()
                        .add(new ApiVersionsResponseData.FinalizedFeatureKey()
                                .setName(name)
                                .setMinVersionLevel(level)
                                .setMaxVersionLevel(level));
            });
            call.respond(response);
        }
    }
}

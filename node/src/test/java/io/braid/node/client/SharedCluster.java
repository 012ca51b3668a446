package io.braid.node.client;

import io.braid.client.Braid;
import io.braid.node.EmbeddedCluster;
import java.time.Duration;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives tests a {@link Braid} of their own on one cluster, which starts when first needed and stops after the last. */
final class SharedCluster implements ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(SharedCluster.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Braid.class;
    }

    @Override
    public Braid resolveParameter(ParameterContext parameter, ExtensionContext context) {
        EmbeddedCluster cluster = context.getRoot()
                .getStore(NAMESPACE)
                .getOrComputeIfAbsent("cluster", key -> EmbeddedCluster.start(3), EmbeddedCluster.class);
        Braid braid = Braid.connect(cluster.servers(), Duration.ofSeconds(30));
        context.getStore(NAMESPACE).put(parameter.getIndex(), braid);
        return braid;
    }
}

package io.braid.flink;

import java.net.URL;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.connector.testframe.external.ExternalContext;

/** For Flink's test suites: the elements are text, and the connector is on the class path. */
public abstract class SuiteContext implements ExternalContext, ResultTypeQueryable<String> {
    @Override
    public TypeInformation<String> getProducedType() {
        return Types.STRING;
    }

    @Override
    public List<URL> getConnectorJarPaths() {
        return List.of();
    }

    @Override
    public String toString() {
        return "Braid";
    }
}

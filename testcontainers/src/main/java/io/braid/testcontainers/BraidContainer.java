package io.braid.testcontainers;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.Ports;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/**
 * A cluster of one node. It is ready for clients when {@link #start} returns. Unless it is given {@code auth.secret},
 * it lets anyone in.
 *
 * <pre>{@code
 * try (BraidContainer container = new BraidContainer("braid:local")) {
 *     container.start();
 *     try (Braid braid = Braid.connect(container.servers())) {
 *         braid.admin().createStream("clicks", StreamConfig.defaults());
 *     }
 * }
 * }</pre>
 *
 * <p>Other containers on the same {@linkplain #withNetwork network} reach it at port 7400 of any of its aliases, or
 * with Kafka's protocol at 9092.
 */
public final class BraidContainer extends GenericContainer<BraidContainer> {
    private static final int PORT = 7400;
    private static final int EXTERNAL_PORT = 7410;
    private static final int HTTP_PORT = 7480;
    private static final int EXTERNAL_KAFKA_PORT = 9102;
    private static final Set<String> ADDRESS_VARIABLES = Set.of(
            "BRAID_LISTEN",
            "BRAID_ADVERTISE",
            "BRAID_EXTERNAL_LISTEN",
            "BRAID_EXTERNAL_ADVERTISE",
            "BRAID_HTTP_LISTEN",
            "BRAID_KAFKA_LISTEN",
            "BRAID_KAFKA_ADVERTISE",
            "BRAID_KAFKA_EXTERNAL_LISTEN",
            "BRAID_KAFKA_EXTERNAL_ADVERTISE",
            "BRAID_COORDINATORS");
    private static final String ADDRESSES_FILE = "/tmp/braid-addresses";
    private static final String ADVERTISED = "BRAID_ADVERTISE BRAID_EXTERNAL_ADVERTISE BRAID_KAFKA_EXTERNAL_ADVERTISE";

    /** The mapped port is known only once the container runs. A half-copied line has no newline, and fails the read. */
    private static final String ENTRYPOINT = "until read -r " + ADVERTISED + " <" + ADDRESSES_FILE
            + "; do sleep 0.1; done 2>/dev/null; export " + ADVERTISED + "; exec braid \"$@\"";

    /** @param image one built from Braid's Dockerfile, such as {@code braid:local} */
    public BraidContainer(String image) {
        this(DockerImageName.parse(image));
    }

    /** @param image one built from Braid's Dockerfile */
    public BraidContainer(DockerImageName image) {
        super(image);
        withExposedPorts(EXTERNAL_PORT, EXTERNAL_KAFKA_PORT, HTTP_PORT);
        withEnv("BRAID_EXTERNAL_LISTEN", "0.0.0.0:" + EXTERNAL_PORT);
        withEnv("BRAID_KAFKA_EXTERNAL_LISTEN", "0.0.0.0:" + EXTERNAL_KAFKA_PORT);
        withCreateContainerCmdModifier(create -> create.withEntrypoint("sh", "-c", ENTRYPOINT, "sh"));
        withCreateContainerCmdModifier(this::publishOnLoopback);
        withCommand("node", "--config", "/etc/braid/node.properties");
        // An error ends the wait too, so that a wrong setting is reported at once.
        waitingFor(Wait.forLogMessage("(?s)(ready|Error): .*", 1).withStartupTimeout(Duration.ofMinutes(2)));
    }

    /**
     * Gives the node a setting, such as {@code memory} and {@code 512MiB}. If the node refuses it, {@link #start} fails
     * with the node's reason.
     *
     * @throws IllegalArgumentException for an address, which this class chooses
     */
    public BraidContainer withSetting(String key, String value) {
        String variable = "BRAID_" + key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
        if (ADDRESS_VARIABLES.contains(variable)) {
            throw new IllegalArgumentException(
                    "BraidContainer chooses " + key + " itself. Ask servers() or consoleUrl() for an address.");
        }
        return withEnv(variable, value);
    }

    /** The address for {@code Braid.connect}, once the container has started. */
    public String servers() {
        return mapped(EXTERNAL_PORT);
    }

    /** The {@code bootstrap.servers} for Kafka's clients, once the container has started. */
    public String kafkaServers() {
        return mapped(EXTERNAL_KAFKA_PORT);
    }

    /** The console's address, once the container has started. The metrics are at {@code /metrics} there. */
    public URI consoleUrl() {
        return URI.create("http://" + mapped(HTTP_PORT) + "/");
    }

    @Override
    protected void configure() {
        Map<String, String> variables = getEnvMap();
        if (!variables.containsKey("BRAID_AUTH_SECRET")) {
            variables.putIfAbsent("BRAID_AUTH_ALLOW_ANYONE", "true");
        }
        if (!getNetworkAliases().isEmpty()) {
            variables.putIfAbsent("BRAID_HTTP_HOSTS", String.join(",", getNetworkAliases()));
        }
    }

    @Override
    protected void containerIsStarting(InspectContainerResponse container) {
        String inside = container.getConfig().getHostName() + ":" + PORT;
        copyFileToContainer(Transferable.of(inside + " " + servers() + " " + kafkaServers() + "\n"), ADDRESSES_FILE);
    }

    @Override
    protected void containerIsStarted(InspectContainerResponse container) {
        getLogs().lines().filter(line -> line.startsWith("Error: ")).findFirst().ifPresent(error -> {
            throw new IllegalStateException("The Braid node did not start. " + error);
        });
    }

    /** The node may have no users. An engine elsewhere keeps the default, since its loopback is out of reach. */
    private void publishOnLoopback(CreateContainerCmd create) {
        if (Set.of("localhost", "127.0.0.1").contains(getHost())) {
            Ports ports = create.getHostConfig().getPortBindings();
            for (int port : new int[] {EXTERNAL_PORT, EXTERNAL_KAFKA_PORT, HTTP_PORT}) {
                ports.getBindings().put(ExposedPort.tcp(port), new Ports.Binding[] {Ports.Binding.bindIp("127.0.0.1")});
            }
        }
    }

    private String mapped(int port) {
        String host = getHost();
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + getMappedPort(port);
    }
}

package io.braid.internal.bench.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.node.FreePorts;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProxyTest {
    private static final String HOST = "127.0.0.1";

    private final List<Integer> ports = FreePorts.pick(2);
    private final Proxy proxy = new Proxy(new Address(HOST, ports.get(0)), new Address(HOST, ports.get(1)));

    @Test
    void holdsBackANodesRequestsAndLetsAClientsThrough() throws IOException {
        try (ServerSocket node = new ServerSocket(ports.get(1), 2, InetAddress.getByName(HOST));
                proxy) {
            proxy.open();
            proxy.hold(Set.of(Proxy.Flow.NODE_REQUESTS));
            try (Socket peer = call(true);
                    Socket fromPeer = node.accept();
                    Socket client = call(false);
                    Socket fromClient = node.accept()) {
                assertThat(fromClient.getInputStream().readNBytes(greeting(false).length))
                        .isEqualTo(greeting(false));
                fromPeer.getOutputStream().write(7);
                assertThat(peer.getInputStream().read()).isEqualTo(7);
                fromPeer.setSoTimeout(200);
                assertThatThrownBy(() -> fromPeer.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);

                proxy.hold(Set.of());
                fromPeer.setSoTimeout(0);
                assertThat(fromPeer.getInputStream().readNBytes(greeting(true).length))
                        .isEqualTo(greeting(true));

                proxy.hangUp();
                assertThat(client.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    private Socket call(boolean fromNode) throws IOException {
        Socket socket = new Socket(HOST, ports.get(0));
        socket.getOutputStream().write(greeting(fromNode));
        return socket;
    }

    /** The proxy reads neither the preamble nor the frame's head, so zeros stand in for them. */
    private static byte[] greeting(boolean fromNode) {
        ByteBuf bytes = Unpooled.buffer().writeZero(8 + 10);
        Wire.write(bytes, new Hello(fromNode, "cluster", 1));
        return ByteBufUtil.getBytes(bytes);
    }
}

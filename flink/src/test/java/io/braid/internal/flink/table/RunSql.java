package io.braid.internal.flink.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Runs a script as Flink's SQL client would, until its jobs end or stdin is closed. It is launched as a source file, so
 * that the class path needs nothing of the tests.
 */
final class RunSql {
    private static final Pattern SET = Pattern.compile("SET '(.+)' = '(.+)'");

    private RunSql() {}

    public static void main(String[] args) throws Exception {
        new Thread(RunSql::exitWithParent).start();
        int status = 1;
        try {
            Class<?> epoll = Class.forName("io.braid.shaded.io.netty.channel.epoll.Epoll");
            System.out.println("epoll: " + epoll.getMethod("isAvailable").invoke(null));
            run(Files.readString(Path.of(args[0])));
            status = 0;
        } catch (Throwable e) {
            e.printStackTrace();
        } finally {
            System.exit(status);
        }
    }

    private static void run(String script) throws Exception {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        tables.getConfig().set("parallelism.default", "2").set("restart-strategy.type", "none");
        tables.getConfig().set("rest.bind-address", "127.0.0.1");
        for (String statement : script.split(";\\s*\n")) {
            Matcher set = SET.matcher(statement.strip());
            if (set.matches()) {
                tables.getConfig().set(set.group(1), set.group(2));
            } else {
                tables.executeSql(statement).await();
            }
        }
    }

    private static void exitWithParent() {
        try {
            System.in.readAllBytes();
        } catch (IOException e) {
            e.printStackTrace();
        }
        System.exit(2);
    }
}

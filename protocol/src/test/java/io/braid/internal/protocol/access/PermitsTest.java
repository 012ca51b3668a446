package io.braid.internal.protocol.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.Grant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PermitsTest {
    @Test
    void everyAnswerIsThatOfGoingThroughTheGrantsOneByOne() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<Grant> grants = Stream.generate(() -> anyGrant(random))
                    .limit(random.nextInt(12))
                    .toList();
            Permits permits = new Permits(grants);
            for (int i = 0; i < 50; i++) {
                Grant asked = anyGrant(random);
                String name = asked.name();
                List<Grant> onName = grants.stream()
                        .filter(grant -> grant.kind() == asked.kind())
                        .filter(grant -> grant.prefix() ? name.startsWith(grant.name()) : name.equals(grant.name()))
                        .toList();
                List<Grant> fitting = onName.stream()
                        .filter(grant -> grant.action() == asked.action() || grant.action() == Grant.Action.ADMIN)
                        .toList();
                NameSet allowed = permits.to(asked.action(), asked.kind());
                assertThat(List.of(permits.toSee(asked.kind()).test(name), allowed.test(name), allowed.covers(name)))
                        .as("seed %d: %s in %s", seed, asked, grants)
                        .containsExactly(
                                !onName.isEmpty(),
                                !fitting.isEmpty(),
                                fitting.stream().anyMatch(Grant::prefix));
            }
        }
    }

    @Test
    void aUserIsDismissedOnlyWhenSomethingIsTakenAway() {
        Grant one = new Grant(Grant.Kind.STREAM, "ab", false, Grant.Action.READ);
        Grant wider = new Grant(Grant.Kind.STREAM, "a", true, Grant.Action.ADMIN);
        User user = new User("u", new Permits(List.of(one)));

        assertThat(user.follow(new Account("u", List.of(), List.of(wider), 0, 0), false))
                .isSameAs(user);
        assertThat(user.isDismissed()).isFalse();
        assertThat(user.follow(new Account("u", List.of(), List.of(one), 0, 0), false)
                        .isDismissed())
                .isFalse();
        assertThat(user.isDismissed()).isTrue();
    }

    @Test
    void aQuotaSavesUpOneSecondAndThenRunsIntoDebt() {
        long second = TimeUnit.SECONDS.toNanos(1);
        Quota quota = new Quota();
        quota.setRate(1000);

        assertThat(quota.take(1000, -5 * second)).isZero();
        assertThat(quota.take(3000, 100 * second)).isEqualTo(2 * second);
        assertThat(quota.take(0, 101 * second)).isEqualTo(second);
    }

    private static Grant anyGrant(Random random) {
        String name =
                random.ints(random.nextInt(4), 0, 2).mapToObj(Integer::toString).collect(Collectors.joining());
        return new Grant(
                Grant.Kind.values()[random.nextInt(2)],
                name,
                random.nextBoolean(),
                Grant.Action.values()[random.nextInt(4)]);
    }
}

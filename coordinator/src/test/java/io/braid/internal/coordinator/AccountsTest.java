package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.access.Scram;
import io.braid.internal.protocol.message.Account;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.Verifier;
import io.braid.internal.protocol.message.WatchAccounts;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccountsTest {
    private static final Account ALICE = new Account("alice", Scram.verifiersOf("a password"), List.of(), 0, 0);
    private static final Grant READ = new Grant(Grant.Kind.STREAM, "s", false, Grant.Action.READ);

    private final Accounts accounts = new Accounts();
    private long lastRequestId;

    @Test
    void aLateCopyUndoesNeitherARevocationNorADeletion() {
        ChangeUser create = make(ALICE, false);
        ChangeUser grant = make(ALICE.withGrants(List.of(READ)), false);
        assertThat(accounts.change(grant).made()).isTrue();
        make(ALICE, false);

        assertThat(accounts.change(grant).made()).isFalse();
        assertThat(accounts.list(new ListUsers("", 9)).users()).containsExactly(ALICE.withVerifiers(List.of()));

        ChangeUser delete = make(ALICE, true);
        assertThat(accounts.change(delete).made()).isTrue();
        assertThat(accounts.change(create).made()).isFalse();
        assertThat(accounts.rows()).isEmpty();
    }

    @Test
    void aNodeIsSentOnlyWhatHasChangedUnlessAUserHasGone() {
        Account bob = new Account("bob", ALICE.verifiers(), List.of(), 0, 0);
        make(ALICE, false);
        make(bob, false);
        assertThat(accounts.changesAfter(1)).isEqualTo(new WatchAccounts.Result(2, false, List.of(bob)));

        make(bob, true);
        assertThat(accounts.changesAfter(2)).isEqualTo(new WatchAccounts.Result(3, true, List.of(ALICE)));
    }

    @Test
    void tooManyGrantsAndWeakVerifiersAreRefused() {
        assertThatThrownBy(() -> make(ALICE.withGrants(Collections.nCopies(Account.MAX_GRANTS + 1, READ)), false))
                .hasMessageContaining("Grant on prefixes");
        List<Verifier> weak = Scram.MECHANISMS.stream()
                .map(each -> Scram.verifierOf(each, "a password", new byte[8], 1))
                .toList();
        assertThatThrownBy(() -> make(ALICE.withVerifiers(weak), false)).hasMessageContaining("sound verifier");
    }

    private ChangeUser make(Account account, boolean delete) {
        ChangeUser request = new ChangeUser(++lastRequestId, accounts.version(), account, delete);
        Accounts.check(request);
        assertThat(accounts.change(request).made()).isTrue();
        return request;
    }
}

package io.braid.internal.coordinator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out, on a model of the brokers, the moves that would bring each near its share. All logs must be at home. */
final class BalancePlan {
    private static final int MAX_MOVES = 256;
    private static final int MAX_TARGETS_TRIED = 8;
    /** A broker sheds a lane that has under twice the share asked for. From a half on, a lone hot lane would wander. */
    private static final double MAX_TRAFFIC_SHED = 0.45;
    /** A move that took all of the gap between two brokers would only swap them, and noise would swap them back. */
    private static final double MAX_OF_GAP = 0.75;
    /** Below this, one core has no trouble with a log, so it is not split between the cores of its own broker. */
    private static final long HOT_BYTES_PER_SECOND = 8 << 20;

    final List<Move> moves = new ArrayList<>();
    /** The brokers that the moves are for. */
    final Set<Outlier> outliers = new HashSet<>();
    /** The share of a broker that is not tied to more by a log which cannot be split. */
    final double level;

    private final boolean byTraffic;
    private final Setbacks setbacks;
    private final List<Bin> bins = new ArrayList<>();
    private double slack;

    record Outlier(int brokerId, boolean over) {}

    /** A log, or a slot that is to get one. */
    private static final class Piece {
        final Slot slot;
        double weight;
        /** Null when it is to give nothing, because the plan creates, moves or adds to it. */
        @Nullable
        Log log;

        final Set<Slot> shedTo = new HashSet<>();

        Piece(Slot slot, @Nullable Log log, double weight) {
            this.slot = slot;
            this.log = log;
            this.weight = weight;
        }
    }

    private static final class Bin {
        final Node broker;
        final List<Piece> pieces = new ArrayList<>();
        final Map<Slot, Piece> shared = new HashMap<>();
        double load;
        /** The weight of its heaviest log that cannot be split. */
        double floor;

        Bin(Node broker) {
            this.broker = broker;
        }

        void add(Piece piece) {
            pieces.add(piece);
            load += piece.weight;
            if (piece.slot.isShared()) {
                shared.put(piece.slot, piece);
            }
        }

        double weightOf(Slot slot) {
            Piece piece = shared.get(slot);
            return piece == null ? 0 : piece.weight;
        }

        /** Its own slots for logs of the same class as {@code like}. */
        List<Slot> slotsFor(Slot like) {
            return IntStream.range(0, broker.registration.sharedLogs())
                    .mapToObj(index -> like.at(broker.id(), index))
                    .toList();
        }
    }

    /** {@code weights} gives bytes per second if {@code byTraffic}, and otherwise lanes. */
    BalancePlan(List<Node> brokers, boolean byTraffic, ToLongFunction<Log> weights, Setbacks setbacks) {
        this.byTraffic = byTraffic;
        this.setbacks = setbacks;
        for (Node broker : brokers) {
            Bin bin = new Bin(broker);
            for (Log log : broker.homeLogs.values()) {
                Piece piece = new Piece(log.slot, log, (double) weights.applyAsLong(log));
                bin.add(piece);
                bin.floor = setbacks.maySplit(log) ? bin.floor : Math.max(bin.floor, piece.weight);
            }
            bins.add(bin);
        }
        this.level = levelOf(bins);
    }

    /** Plans until no broker is further from its share than {@code allowed}, or nothing helps. Call it once. */
    BalancePlan within(double allowed, Predicate<Node> mayTake) {
        slack = allowed;
        Comparator<Bin> bySurplus = Comparator.comparingDouble(this::surplus);
        List<Bin> sources = new ArrayList<>(bins);
        List<Bin> targets = new ArrayList<>(bins);
        targets.removeIf(bin -> !mayTake.test(bin.broker));
        while (!sources.isEmpty() && moves.size() < MAX_MOVES) {
            sources.sort(bySurplus);
            targets.sort(bySurplus);
            if (!relieve(sources.get(sources.size() - 1), targets)) {
                sources.remove(sources.size() - 1);
            }
        }
        if (byTraffic && moves.stream().noneMatch(Move::isWhole)) {
            bins.forEach(this::spreadOverCores);
        }
        return this;
    }

    private static double levelOf(List<Bin> bins) {
        double left = bins.stream().mapToDouble(bin -> bin.load).sum();
        double[] floors = bins.stream().mapToDouble(bin -> bin.floor).sorted().toArray();
        int sharing = floors.length;
        while (sharing > 1 && floors[sharing - 1] > left / sharing) {
            left -= floors[--sharing];
        }
        return left / Math.max(1, sharing);
    }

    private double surplus(Bin bin) {
        return bin.load - Math.max(level, bin.floor);
    }

    private boolean relieve(Bin source, List<Bin> targets) {
        for (Bin target : targets.subList(0, Math.min(MAX_TARGETS_TRIED, targets.size()))) {
            boolean over = surplus(source) > slack;
            boolean under = -surplus(target) > slack;
            double wanted = Math.min(surplus(source), -surplus(target));
            if (wanted <= 0 || !(over || under)) {
                return false;
            }
            if (moveWhole(source, target, wanted, false)
                    || shedSome(source, target, wanted)
                    || moveWhole(source, target, wanted, true)) {
                if (over) {
                    outliers.add(new Outlier(source.broker.id(), true));
                }
                if (under) {
                    outliers.add(new Outlier(target.broker.id(), false));
                }
                return true;
            }
        }
        return false;
    }

    /** As a {@code lastResort}, the log may overshoot, and may add to the number of shared logs. */
    private boolean moveWhole(Bin source, Bin target, double wanted, boolean lastResort) {
        double most = Math.min(MAX_OF_GAP * (source.load - target.load), lastResort ? source.load : wanted + slack);
        double least = wanted / (2 * source.pieces.size());
        Piece best = null;
        for (Piece piece : source.pieces) {
            if (piece.log != null
                    && piece.shedTo.isEmpty()
                    && piece.weight >= least
                    && piece.weight <= most
                    && (best == null || Math.abs(piece.weight - wanted) < Math.abs(best.weight - wanted))
                    && (lastResort || !isRegular(piece, source) || isRegular(freeSlot(piece, target), target))) {
                best = piece;
            }
        }
        if (best == null || best.log == null || target.pieces.size() >= Node.MAX_LOGS) {
            return false;
        }
        Piece moved = freeSlot(best, target);
        moves.add(new Move(best.log, source.broker, moved.slot, Move.WHOLE, byTraffic));
        source.pieces.remove(best);
        source.load -= best.weight;
        target.add(moved);
        return true;
    }

    /** Whether it has one of the slots that its broker fills again with a new log when they are vacant. */
    private static boolean isRegular(Piece piece, Bin bin) {
        return piece.slot.isShared() && piece.slot.index() < bin.broker.registration.sharedLogs();
    }

    private static Piece freeSlot(Piece piece, Bin target) {
        Slot slot = piece.slot.at(target.broker.id(), piece.slot.isShared() ? 0 : Slot.UNSHARED);
        while (target.shared.containsKey(slot)) {
            slot = slot.at(slot.brokerId(), slot.index() + 1);
        }
        return new Piece(slot, null, piece.weight);
    }

    private boolean shedSome(Bin source, Bin target, double wanted) {
        double perSlot = level / Math.max(1, target.broker.registration.sharedLogs());
        double amount = Math.min(wanted, perSlot);
        if (!byTraffic) {
            amount = Math.max(1, Math.rint(amount));
        }
        if (amount > MAX_OF_GAP * (source.load - target.load)) {
            return false;
        }
        List<Piece> heaviestFirst = source.pieces.stream()
                .filter(piece -> piece.weight >= wanted / (2 * source.pieces.size()))
                .sorted(Comparator.comparingDouble(piece -> -piece.weight))
                .toList();
        for (Piece piece : heaviestFirst) {
            if (shed(source, piece, target, amount)) {
                return true;
            }
        }
        return false;
    }

    private void spreadOverCores(Bin bin) {
        for (Piece piece : List.copyOf(bin.pieces)) {
            List<Slot> slots = piece.slot.isShared() ? bin.slotsFor(piece.slot) : List.of();
            double share = slots.stream().mapToDouble(bin::weightOf).average().orElse(0);
            while (slots.contains(piece.slot)
                    && piece.weight >= HOT_BYTES_PER_SECOND
                    && piece.weight > share * (1 + 2 * slack / level)) {
                double lightest =
                        slots.stream().mapToDouble(bin::weightOf).min().orElse(0);
                if (!shed(bin, piece, bin, Math.min(piece.weight - share, share - lightest))) {
                    break;
                }
                outliers.add(new Outlier(bin.broker.id(), true));
            }
        }
    }

    /** Plans a shed to the target's lightest slot, unless this piece has one to there already. */
    private boolean shed(Bin source, Piece piece, Bin target, double wanted) {
        Log log = piece.log;
        if (log == null || !setbacks.mayShed(log, target.broker)) {
            return false;
        }
        Slot slot = target.slotsFor(piece.slot).stream()
                .filter(own -> target.shared.containsKey(own) || target.pieces.size() < Node.MAX_LOGS)
                .min(Comparator.comparingDouble(target::weightOf))
                .orElse(piece.slot);
        double amount = Math.min(wanted, byTraffic ? MAX_TRAFFIC_SHED * piece.weight : piece.weight);
        if (amount <= 0 || slot.equals(piece.slot) || !piece.shedTo.add(slot)) {
            return false;
        }
        moves.add(new Move(log, source.broker, slot, (int) Math.ceil(1000 * amount / piece.weight), byTraffic));
        piece.weight -= amount;
        source.load -= amount;
        Piece taker = target.shared.get(slot);
        if (taker == null) {
            target.add(new Piece(slot, null, amount));
        } else {
            taker.log = null;
            taker.weight += amount;
            target.load += amount;
        }
        return true;
    }
}

// Null pointers, stack overflows and garbage, all of which the JVM handles through signals.
public class Guest {
    static volatile Object kept;

    static int descend(int depth) { return descend(depth + 1) + 1; }

    static void misbehave() {
        long deadline = System.nanoTime() + 3_000_000_000L;
        for (int turn = 0; System.nanoTime() < deadline; turn++) {
            try {
                kept = turn % 1000 == 0 ? null : new int[1000];
                kept.hashCode();
                if (turn % 5000 == 1)
                    descend(0);
            } catch (NullPointerException | StackOverflowError expected) {
            }
        }
    }

    public static void run() throws InterruptedException {
        Thread other = new Thread(Guest::misbehave);
        other.start();
        misbehave();
        other.join();
    }
}

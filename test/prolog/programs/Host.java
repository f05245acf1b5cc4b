import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import org.jpl7.JPL;
import org.jpl7.Query;

/** As host.py, through JPL, which lends an engine of its pool for each query: START END ARGUMENT... */
public class Host {
  static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();
  static volatile boolean done;
  static volatile Object nothing;
  static volatile int faults;

  static void call(String goal) {
    if (!Query.hasSolution(goal)) Runtime.getRuntime().halt(1);
  }

  /** The JVM finds a null pointer in its handler of SIGSEGV. */
  static void compute(long nanoseconds) {
    long until = CLOCKS.getCurrentThreadCpuTime() + nanoseconds;
    while (CLOCKS.getCurrentThreadCpuTime() < until) {
      try {
        nothing.hashCode();
      } catch (NullPointerException expected) {
        faults++;
      }
    }
  }

  static void serve() {
    while (!done) {
      long before = CLOCKS.getCurrentThreadCpuTime();
      call("work(0.003)");
      compute(3 * (CLOCKS.getCurrentThreadCpuTime() - before));
    }
  }

  public static void main(String[] words) throws Exception {
    String[] arguments = Arrays.copyOfRange(words, 1, words.length);
    arguments[0] = "host";
    JPL.init(arguments);
    call(words[0]);
    Thread[] workers = {new Thread(Host::serve), new Thread(Host::serve)};
    for (Thread worker : workers) worker.start();
    System.out.println("ready");
    System.in.read();
    done = true;
    for (Thread worker : workers) worker.join();
    call(words[1]);
    System.out.println(faults > 0 ? "handled" : "no signal");
  }
}

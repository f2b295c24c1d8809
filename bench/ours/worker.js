// Both stay imports of their own. Bundled in, the first would run after the second.
import "/scripts/heap-probe.js";
import "/library/worker.js";

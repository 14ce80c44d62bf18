"""The one Spark application that all runs share, and how it is made to look new to each of them."""

import re
import threading
import time
from pathlib import Path

from .jvm import Java, Jvm, each, strings

_KEPT_LISTENERS = re.compile(r"HeartbeatReceiver")


class Application:
    def __init__(self, jvm: Jvm) -> None:
        self._jvm = jvm
        self.spark = jvm.static("org.apache.spark.sql.SparkSession.builder")().enableHiveSupport().getOrCreate()
        self._context = self.spark.sparkContext()
        self._context.setInterruptOnCancel(True)  # Threads that start from this one inherit it.
        self._shared = self.spark.sharedState()
        self._environment = self._context.env()
        self._hive_sessions: Java = None
        self._gateway: Java = None
        self._finished = threading.Event()
        self._watchdog: threading.Thread | None = None
        self._settings: list[tuple[Java, Java]] = []
        self._jars = 0

    def serve_hive(self) -> None:
        start = self._jvm.static("org.apache.spark.sql.hive.thriftserver.HiveThriftServer2.startWithContext")
        self._hive_sessions = self._jvm.private(start(self.spark.sqlContext()), "cliService").getSessionManager()

    def remember(self) -> None:
        """Take the present settings as those to go back to."""
        private = self._jvm.private
        maps = [self._jvm.static("java.lang.System.getProperties")(), private(self._context.conf(), "settings")]
        for hadoop in (self._context.hadoopConfiguration(), self._shared.hadoopConf()):
            maps += [private(hadoop, "properties"), private(hadoop, "overlay")]
        self._settings = [(live, self._jvm.new("java.util.HashMap", live)) for live in maps if live is not None]
        self._jars = len(self._shared.jarClassLoader().getURLs())
        self._drop_listeners()

    def new_session(self) -> Java:
        session = self.spark.newSession()
        self._jvm.static("org.apache.spark.sql.SparkSession.setDefaultSession")(session)
        self._jvm.static("org.apache.spark.sql.SparkSession.setActiveSession")(session)
        return session

    def open_gateway(self) -> tuple[int, str]:
        """A script's own way into the JVM. Every object that the script held goes with it."""
        self.new_session()
        self._gateway = self._jvm.new("org.apache.spark.api.python.Py4JServer", self._context.conf())
        self._gateway.start()
        return self._gateway.getListeningPort(), self._gateway.secret()

    def limit(self, seconds: float) -> None:
        """After so long, cancel every job until `settle` is called."""

        def watch(finished: threading.Event) -> None:
            pause = seconds
            while not finished.wait(pause):
                self._context.cancelAllJobs()
                pause = 0.2

        self._finished = threading.Event()
        self._watchdog = threading.Thread(target=watch, args=(self._finished,), daemon=True)
        self._watchdog.start()

    def settle(self, patience: float) -> bool:
        """Stop whatever still runs. False if something does not stop, and so may still write."""
        self._finished.set()
        if self._watchdog:
            self._watchdog.join()
        streams = self._shared.activeStreamingQueries()
        for stream in list(streams.values()) if streams else ():
            stream.stop()
        deadline = time.monotonic() + patience
        while self._busy():
            if time.monotonic() > deadline:
                return False
            self._context.cancelAllJobs()
            time.sleep(0.02)
        if self._gateway:
            self._gateway.shutdown()
            self._gateway = None
        return not self._context.isStopped()

    def end_run(self) -> None:
        """Forget what would have ended with the run's own application."""
        self._shared.cacheManager().clearCache()
        self._shared.globalTempViewManager().clear()
        for kept in each(self._context.getPersistentRDDs().values()):
            kept.unpersist(True)
        workers = self._jvm.private(self._environment, "pythonWorkers")
        for factory in each(workers.values()):
            factory.stop()
        workers.clear()
        self._context.addedFiles().clear()
        self._context.addedArchives().clear()
        getattr(self._context, "checkpointDir_$eq")(self._jvm.none)
        for live, saved in self._settings:
            if not saved.equals(live):
                live.keySet().retainAll(saved.keySet())
                live.putAll(saved)
        self._drop_listeners()

    def forget(self) -> bool:
        """Drop what runs leave in memory. False if one left what only a new JVM is rid of."""
        if self._hive_sessions:
            for handle in list(self._jvm.private(self._hive_sessions, "handleToSession").keySet().toArray()):
                self._hive_sessions.closeSession(handle)
        blocks = self._environment.blockManager()
        for entry in each(blocks.blockInfoManager().entries()):
            blocks.removeBlock(entry._1(), True)
        self._environment.hadoopJobMetadata().keySet().clear()
        return self._context.allAddedJars().isEmpty() and len(self._shared.jarClassLoader().getURLs()) == self._jars

    @property
    def added_files(self) -> Path:
        return Path(self._environment.driverTmpDir().get())

    def _busy(self) -> bool:
        # A killed script's last call goes on in the JVM, and may start a job later. Its connection ends when it does.
        if self._gateway and not self._jvm.private(self._gateway.server().getJavaServer(), "connections").isEmpty():
            return True
        running = strings(self._context.taskScheduler().runningTasksByExecutors().values())
        return any(count != "0" for count in running) or not self._context.dagScheduler().activeJobs().isEmpty()

    def _drop_listeners(self) -> None:
        """Spark's own listeners keep each statement and plan for a web page that nobody sees."""
        bus = self._context.listenerBus()
        for listener in list(bus.listeners().toArray()):
            if not _KEPT_LISTENERS.search(listener.getClass().getName()):
                bus.removeListener(listener)

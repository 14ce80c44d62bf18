// Compiled at start by Janino, like Support.java.
package dce;

import java.io.*;
import java.net.Socket;
import java.util.Properties;
import org.apache.hadoop.fs.*;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.rdd.RDDOperationScope;
import org.apache.spark.scheduler.*;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.storage.RDDInfo;

/** Tells meter.py what Spark does, one line an event. No total is kept in the JVM, where a script could reset it. */
public class Meter extends SparkListener {
    static volatile Meter current;
    private final Socket socket;

    public Meter(int port) throws IOException {
        socket = new Socket("127.0.0.1", port);
        socket.setTcpNoDelay(true);
        current = this;
    }

    public void close() throws IOException {
        current = null;
        socket.close();
    }

    public void onJobStart(SparkListenerJobStart job) {
        Properties given = job.properties() == null ? new Properties() : job.properties();
        boolean broadcast = given.getProperty("spark.job.tags", "").contains("broadcast exchange");
        String execution = broadcast ? "broadcast" : given.getProperty("spark.sql.execution.root.id", "none");
        for (int index = 0; index < job.stageInfos().size(); index++) {
            StageInfo stage = (StageInfo) job.stageInfos().apply(index);
            send("stage " + stage.stageId() + " " + execution);
            for (int place = 0; place < stage.rddInfos().size(); place++) {
                RDDInfo rdd = (RDDInfo) stage.rddInfos().apply(place);
                String operator = rdd.scope().isDefined() ? ((RDDOperationScope) rdd.scope().get()).name() : "";
                if (operator.endsWith("ScriptTransformation") || "PipedRDD".equals(rdd.name())
                        || "JDBCRDD".equals(rdd.name())) {
                    send("outside");
                }
            }
        }
    }

    public void onTaskEnd(SparkListenerTaskEnd task) {
        TaskMetrics metrics = task.taskMetrics() == null ? new TaskMetrics() : task.taskMetrics();
        send("task " + task.taskInfo().taskId() + " " + task.stageId() + " " + task.taskType() + " "
            + metrics.inputMetrics().bytesRead() + " " + metrics.shuffleReadMetrics().totalBytesRead() + " "
            + metrics.resultSize());
    }

    public void onOtherEvent(SparkListenerEvent event) {
        if (event instanceof SparkListenerSQLExecutionEnd) {
            SparkListenerSQLExecutionEnd ended = (SparkListenerSQLExecutionEnd) event;
            if (ended.executionName().contains("command")) {
                send("command " + ended.executionId());
            }
        }
    }

    /** Waits for the answer, so that the file is looked at before it can be renamed. */
    synchronized void tell(String event, File file) throws IOException {
        send(event + " " + file.toURI().toASCIIString());
        socket.getInputStream().read();
    }

    synchronized void send(String line) {
        try {
            socket.getOutputStream().write((line.replace('\n', ' ') + "\n").getBytes("UTF-8"));
        } catch (IOException lost) {
            throw new UncheckedIOException(lost);
        }
    }

    /** A file that reports each read. */
    static class Input extends FSInputStream {
        private final Meter meter;
        private final FSDataInputStream file;

        Input(Meter meter, FSDataInputStream file) {
            this.meter = meter;
            this.file = file;
        }

        public int read() throws IOException {
            report(1);
            return file.read();
        }

        public int read(byte[] buffer, int offset, int length) throws IOException {
            return report(file.read(buffer, offset, length));
        }

        public void seek(long position) throws IOException {
            file.seek(position);
        }

        public long getPos() throws IOException {
            return file.getPos();
        }

        public boolean seekToNewSource(long position) {
            return false;
        }

        public int available() throws IOException {
            return file.available();
        }

        public void close() throws IOException {
            file.close();
        }

        private int report(int count) {
            TaskContext task = TaskContext.get();
            meter.send("read " + (task == null ? -1L : task.taskAttemptId()) + " " + Math.max(count, 0));
            return count;
        }
    }
}

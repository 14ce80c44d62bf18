// Compiled at start by Janino, which Spark brings along. It knows no lambdas and no generic methods.
package dce;

import java.io.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.arrow.*;

public class Support {
    /** Hadoop's local files, without checksum files, and without a forked `chmod` or `ls` for each of them. */
    public static class LocalFiles extends LocalFileSystem {
        public LocalFiles() {
            super(new RawFiles());
            setWriteChecksum(false);
            setVerifyChecksum(false);
        }

        // As on HDFS, which Hive relies on: a file is never replaced by a rename.
        public boolean rename(Path source, Path target) throws IOException {
            return !pathToFile(target).isFile() && super.rename(source, target);
        }
    }

    public static class RawFiles extends RawLocalFileSystem {
        private static final String[] OWN_FOLDERS = System.getenv("DCE_SPARK_OWN_FOLDERS").split(":");

        /** A cluster's absolute path is in the workspace, by the rule of `paths.py`. */
        static File placed(String path) {
            for (int index = 0; index < OWN_FOLDERS.length; index++) {
                if (path.equals(OWN_FOLDERS[index]) || path.startsWith(OWN_FOLDERS[index] + "/")) {
                    return new File(path);
                }
            }
            return new File(OWN_FOLDERS[0], path);
        }

        public File pathToFile(Path path) {
            return placed(super.pathToFile(path).getPath());
        }

        // For a single file, Hadoop would give the file's place, and Spark looks for the path that it asked about.
        public FileStatus[] listStatus(Path path) throws IOException {
            return pathToFile(path).isFile() ? new FileStatus[] {getFileStatus(path)} : super.listStatus(path);
        }

        public Path getWorkingDirectory() {
            String folder = System.getProperty("dce.folder");
            return folder == null ? super.getWorkingDirectory() : new Path("file:" + folder);
        }

        public void setPermission(Path path, FsPermission permission) {}

        public void setOwner(Path path, String user, String group) {}

        public FSDataInputStream open(Path path, int bufferSize) throws IOException {
            Meter meter = Meter.current;
            if (meter == null) {
                return super.open(path, bufferSize);
            }
            // With a buffer, every seek would count as a read of 64 kB, whatever the reader asked for.
            FSInputStream counted = new Meter.Input(meter, super.open(path, 1));
            meter.tell("opened", pathToFile(path));
            return new FSDataInputStream(counted);
        }

        protected OutputStream createOutputStreamWithMode(Path path, boolean append, FsPermission permission)
                throws IOException {
            OutputStream file = super.createOutputStreamWithMode(path, append, permission);
            Meter meter = Meter.current;
            if (meter != null) {
                meter.tell("created", pathToFile(path));
            }
            return file;
        }

        public FileStatus getFileStatus(Path path) throws IOException {
            File file = pathToFile(path);
            if (!file.exists()) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
            String user = System.getProperty("user.name");
            Path qualified = path.makeQualified(getUri(), getWorkingDirectory());
            return new FileStatus(file.length(), file.isDirectory(), 1, getDefaultBlockSize(path), file.lastModified(),
                0L, FsPermission.getDirDefault(), user, user, qualified);
        }
    }

    /** Stands in for HDFS and for object stores. The host or the bucket is left out of a file's place. */
    public static class ClusterFiles extends RawFiles {
        private java.net.URI uri;

        public void initialize(java.net.URI name, org.apache.hadoop.conf.Configuration settings) throws IOException {
            super.initialize(name, settings);
            uri = name.resolve("/");
        }

        public java.net.URI getUri() {
            return uri == null ? super.getUri() : uri;
        }

        public String getScheme() {
            return getUri().getScheme();
        }

        public File pathToFile(Path path) {
            return RawFiles.placed(path.toUri().getPath());
        }
    }

    /** Runs a query, and writes its rows to a file as an Arrow stream. */
    public static class Export extends scala.runtime.AbstractFunction0 {
        private final Dataset rows;

        public Export(Dataset rows) {
            this.rows = rows;
        }

        public Object apply() {
            return rows.queryExecution().executedPlan().executeCollect();
        }

        public void write(String path) throws IOException {
            Object[] all = (Object[]) SQLExecution.withNewExecutionId(rows.queryExecution(), scala.Option.empty(), this);
            String zone = rows.sparkSession().sessionState().conf().sessionLocalTimeZone();
            scala.collection.Iterator each = scala.collection.mutable.WrappedArray.make(all).iterator();
            OutputStream file = new BufferedOutputStream(new FileOutputStream(path));
            try {
                ArrowBatchStreamWriter writer = new ArrowBatchStreamWriter(rows.schema(), file, zone, false);
                ArrowConverters.ArrowBatchIterator batches =
                    ArrowConverters$.MODULE$.toBatchIterator(each, rows.schema(), 50000L, zone, false, null);
                try {
                    writer.writeBatches(batches);
                } finally {
                    batches.close();
                }
                writer.end();
            } finally {
                file.close();
            }
        }
    }
}

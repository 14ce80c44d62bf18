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
        public void setPermission(Path path, FsPermission permission) {}

        public void setOwner(Path path, String user, String group) {}

        public FileStatus getFileStatus(Path path) throws IOException {
            File file = pathToFile(path);
            if (!file.exists()) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
            String user = System.getProperty("user.name");
            Path qualified = new Path(file.getPath()).makeQualified(getUri(), getWorkingDirectory());
            return new FileStatus(file.length(), file.isDirectory(), 1, getDefaultBlockSize(path), file.lastModified(),
                0L, FsPermission.getDirDefault(), user, user, qualified);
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

package dce;

import java.io.*;
import java.util.*;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.service.server.HiveServer2;

/** Starts HiveServer2. Its own `main` would wait a minute after a failure, and then try again. */
public class Server {
    public static void main(String[] arguments) throws Exception {
        try {
            HiveConf settings = new HiveConf();
            createMetastore(settings.get("javax.jdo.option.ConnectionURL"), arguments[0]);
            HiveServer2 server = new HiveServer2();
            server.init(settings);
            server.start();
        } catch (Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        // From here on, whatever is printed could hold a statement or a row.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        Thread.currentThread().join();
    }

    private static void createMetastore(String url, String schemaFile) throws Exception {
        String script = java.nio.file.Files.readString(java.nio.file.Path.of(schemaFile)).replaceAll("--.*", "");
        try (java.sql.Connection database = java.sql.DriverManager.getConnection(url)) {
            for (String statement : script.strip().split(";")) {
                database.createStatement().execute(statement);
            }
        }
    }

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

    /** Hive and Tez check the permissions that they set, so those are remembered. */
    public static class RawFiles extends RawLocalFileSystem {
        private static final Map<File, FsPermission> PERMISSIONS = Collections.synchronizedMap(new HashMap<>());

        public void setPermission(Path path, FsPermission permission) {
            if (pathToFile(path).isDirectory()) {
                PERMISSIONS.put(pathToFile(path), permission);
            }
        }

        public void setOwner(Path path, String user, String group) {}

        public FileStatus getFileStatus(Path path) throws IOException {
            File file = pathToFile(path);
            if (!file.exists()) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
            String user = System.getProperty("user.name");
            Path qualified = new Path(file.getPath()).makeQualified(getUri(), getWorkingDirectory());
            return new FileStatus(file.length(), file.isDirectory(), 1, getDefaultBlockSize(path), file.lastModified(),
                0L, PERMISSIONS.getOrDefault(file, FsPermission.getDirDefault()), user, user, qualified);
        }
    }
}

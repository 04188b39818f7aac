package io.github.bartj.spark;

import io.github.bartj.Backends;
import io.github.bartj.cli.FolderRecon;
import io.github.bartj.cli.ReconTask;
import io.github.bartj.cli.ReconTask.Outcome;
import java.io.IOException;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;

/** {@code bartj recon FOLDER OUTFOLDER}, with one Spark task for each image. */
public final class SparkRecon {
  private SparkRecon() {}

  /** Takes the arguments of {@code bartj recon}. */
  public static void main(String[] arguments) {
    try {
      FolderRecon job = FolderRecon.of(List.of(arguments));
      SparkConf settings = new SparkConf().setIfMissing("spark.app.name", "bartj recon");
      List<Outcome> outcomes;
      try (JavaSparkContext spark = new JavaSparkContext(settings)) {
        outcomes = run(spark, job.tasks());
      }
      outcomes.stream()
          .filter(outcome -> outcome.status() == ReconTask.Status.FAILED)
          .forEach(System.err::println);
      System.out.println(job.finish(outcomes));
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("bartj: " + e.getMessage());
      System.exit(1);
    }
  }

  /** Runs tasks on executors that see their files, and returns the outcomes in the same order. */
  public static List<Outcome> run(JavaSparkContext spark, List<ReconTask> tasks) {
    return spark
        .parallelize(tasks, Math.max(1, tasks.size()))
        .map(SparkRecon::onExecutor)
        .collect();
  }

  private static Outcome onExecutor(ReconTask task) {
    int cores = TaskContext.get().cpus();
    if (Backends.getNumThreads() != cores) {
      Backends.setNumThreads(cores);
    }
    return task.run();
  }
}

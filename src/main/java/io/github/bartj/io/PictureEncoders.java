package io.github.bartj.io;

import io.github.bartj.internal.files.PendingFile;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Apart from {@link PictureFormat}, which every command loads, so that those need no ImageIO. */
final class PictureEncoders {
  private static final int MOST_GIF_SIDE = 65_535;

  /** Browsers slow down what is faster than two hundredths of a second. */
  private static final int LEAST_DELAY = 2;

  private static final int MOST_DELAY = 100;

  private interface Encoder {
    void encode(ImageOutputStream stream) throws IOException;
  }

  private PictureEncoders() {}

  static void writeGif(PendingFile output, Path file, Drawing drawing) throws IOException {
    encode(output, stream -> animate(stream, file, drawing));
  }

  static void writePng(PendingFile output, Path file, BufferedImage picture) throws IOException {
    encode(
        output,
        stream -> {
          if (!ImageIO.write(picture, "png", stream)) {
            throw new IOException(file + ": PNG cannot hold this kind of picture");
          }
        });
  }

  /** ImageIO would hide the cause of a failure to write, and its default stream needs a folder. */
  private static void encode(PendingFile output, Encoder encoder) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
      encoder.encode(stream);
    }
    output.write(ByteBuffer.wrap(bytes.toByteArray()));
  }

  private static void animate(ImageOutputStream stream, Path file, Drawing drawing)
      throws IOException {
    int delay = Math.clamp(Math.round(100 * drawing.frameSeconds()), LEAST_DELAY, MOST_DELAY);
    ImageWriter writer = ImageIO.getImageWritersByFormatName("gif").next();
    try {
      writer.setOutput(stream);
      writer.prepareWriteSequence(null);
      boolean first = true;
      for (BufferedImage frame : drawing.frames()) {
        if (Math.max(frame.getWidth(), frame.getHeight()) > MOST_GIF_SIDE) {
          throw new IOException(file + ": GIF holds " + MOST_GIF_SIDE + " pixels on a side");
        }
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(frame), null);
        String format = metadata.getNativeMetadataFormatName();
        metadata.setFromTree(format, timing(format, frame, delay, first));
        writer.writeToSequence(new IIOImage(frame, null, metadata), null);
        first = false;
      }
      writer.endWriteSequence();
    } finally {
      writer.dispose();
    }
  }

  /** The delay is in hundredths of a second. The first frame asks for an endless loop. */
  private static IIOMetadataNode timing(
      String format, BufferedImage frame, int delay, boolean first) {
    IIOMetadataNode root = new IIOMetadataNode(format);
    // Without a size, the writer takes the whole tree for invalid and drops it in silence.
    IIOMetadataNode size = child(root, "ImageDescriptor");
    size.setAttribute("imageLeftPosition", "0");
    size.setAttribute("imageTopPosition", "0");
    size.setAttribute("imageWidth", Integer.toString(frame.getWidth()));
    size.setAttribute("imageHeight", Integer.toString(frame.getHeight()));
    size.setAttribute("interlaceFlag", "FALSE");
    IIOMetadataNode control = child(root, "GraphicControlExtension");
    control.setAttribute("disposalMethod", "none");
    control.setAttribute("userInputFlag", "FALSE");
    control.setAttribute("transparentColorFlag", "FALSE");
    control.setAttribute("transparentColorIndex", "0");
    control.setAttribute("delayTime", Integer.toString(delay));
    if (first) {
      IIOMetadataNode loop = child(child(root, "ApplicationExtensions"), "ApplicationExtension");
      loop.setAttribute("applicationID", "NETSCAPE");
      loop.setAttribute("authenticationCode", "2.0");
      loop.setUserObject(new byte[] {1, 0, 0});
    }
    return root;
  }

  private static IIOMetadataNode child(IIOMetadataNode parent, String name) {
    return (IIOMetadataNode) parent.appendChild(new IIOMetadataNode(name));
  }
}

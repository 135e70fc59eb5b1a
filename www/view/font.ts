// Without a font that has a MATH table, Chromium stretches no bracket or root.
import font from "../fonts/math.woff2";

/** A shadow root cannot declare a font. Given as bytes, it loads under any content security policy. */
export function installMathFont(): void {
  document.fonts.add(new FontFace("MLE Math", font));
}

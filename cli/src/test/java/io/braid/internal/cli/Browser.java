package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium from the PATH. Pages redraw themselves, so each step is tried until it works. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser(Path profile) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,860",
                        "--hide-scrollbars",
                        "--user-data-dir=" + profile,
                        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .build(),
                options);
    }

    static boolean isInstalled() {
        return onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
    }

    void open(String url) {
        driver.get(url);
    }

    void follow(String linkText) {
        act(By.linkText(linkText), WebElement::click);
    }

    void click(String selector) {
        act(By.cssSelector(selector), WebElement::click);
    }

    void type(String selector, String keys) {
        act(By.cssSelector(selector), field -> {
            field.clear();
            field.sendKeys(keys);
        });
    }

    void awaitText(String selector, String... phrases) {
        act(By.cssSelector(selector), element -> assertThat(element.getText()).contains(phrases));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Whether the page has no need to scroll sideways in a window of that width. */
    boolean fits(int width) {
        Dimension before = driver.manage().window().getSize();
        driver.manage().window().setSize(new Dimension(width, before.height));
        Object fits = driver.executeScript("return document.documentElement.scrollWidth <= innerWidth");
        driver.manage().window().setSize(before);
        return Boolean.TRUE.equals(fits);
    }

    String title() {
        return driver.getTitle();
    }

    /** What the pages have written to the browser's console since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** For people to look at. */
    void photograph(String name) throws IOException {
        Files.write(
                Files.createDirectories(Path.of("target/console")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void act(By place, Consumer<WebElement> action) {
        await().atMost(LocalClusters.PATIENCE)
                .ignoreExceptionsMatching(
                        e -> e instanceof NoSuchElementException || e instanceof StaleElementReferenceException)
                .untilAsserted(() -> action.accept(driver.findElement(place)));
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}

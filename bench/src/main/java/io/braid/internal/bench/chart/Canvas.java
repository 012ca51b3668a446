package io.braid.internal.bench.chart;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** An SVG document on a white ground, which stays legible on a dark page. */
final class Canvas {
    static final String INK = "#1b2130";
    static final String FAINT = "#626b7f";
    static final String GRID = "#e1e4eb";

    private record Element(String name, String text, List<Object> attributes) {}

    private final int width;
    private final int height;
    private final List<Element> elements = new ArrayList<>();

    Canvas(int width, int height, String title, String subtitle) {
        this.width = width;
        this.height = height;
        add("rect", "width", width, "height", height, "fill", "#fff");
        elements.add(new Element(
                "text", title, List.of("x", 16, "y", 26, "fill", INK, "font-size", 15, "font-weight", "bold")));
        text(16, 44, "start", FAINT, subtitle);
    }

    /** Three significant digits, in thousands or millions where that is shorter. */
    static String brief(double value) {
        int thousands = value >= 999_500 ? 2 : value >= 999.5 ? 1 : 0;
        return BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .movePointLeft(3 * thousands)
                        .stripTrailingZeros()
                        .toPlainString()
                + List.of("", "k", "M").get(thousands);
    }

    /** {@code attributes} are names and values in turn. */
    void add(String name, Object... attributes) {
        elements.add(new Element(name, "", List.of(attributes)));
    }

    void line(long x1, long y1, long x2, long y2, String colour) {
        add("line", "x1", x1, "y1", y1, "x2", x2, "y2", y2, "stroke", colour);
    }

    void text(long x, long y, String anchor, String colour, String text) {
        elements.add(new Element("text", text, List.of("x", x, "y", y, "text-anchor", anchor, "fill", colour)));
    }

    String toSvg() {
        StringWriter out = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
            start(
                    xml,
                    new Element(
                            "svg",
                            "\n",
                            List.of(
                                    "xmlns",
                                    "http://www.w3.org/2000/svg",
                                    "width",
                                    width,
                                    "height",
                                    height,
                                    "viewBox",
                                    "0 0 " + width + " " + height,
                                    "font-family",
                                    "sans-serif",
                                    "font-size",
                                    12)));
            for (Element element : elements) {
                start(xml, element);
                xml.writeEndElement();
                xml.writeCharacters("\n");
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return out + "\n";
    }

    private static void start(XMLStreamWriter xml, Element element) throws XMLStreamException {
        xml.writeStartElement(element.name);
        for (int i = 0; i < element.attributes.size(); i += 2) {
            xml.writeAttribute(
                    element.attributes.get(i).toString(),
                    element.attributes.get(i + 1).toString());
        }
        xml.writeCharacters(element.text);
    }
}

package train

import (
	"fmt"
	"html"
	"strings"
)

// chart draws a panel for each stage, as SVG.
func chart(curves []Curve) string {
	const width, height, left, right, top, bottom = 640, 200, 60, 620, 36, 172
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">`+"\n", width, height*len(curves))
	b.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, curve := range curves {
		steps, highest := 1, 1e-9
		for _, p := range curve.Points {
			steps, highest = p.Step, max(highest, p.Loss, p.HeldOut)
		}
		fmt.Fprintf(&b, `<g transform="translate(0 %d)"><path d="M%d %dV%dH%d" fill="none" stroke="#999"/>`+"\n", i*height, left, top, bottom, right)
		label := func(x, y int, anchor, colour, text string) {
			fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, html.EscapeString(text))
		}
		line := func(name, colour string, labelAt int, value func(Point) float64) {
			label(labelAt, top-14, "end", colour, name)
			fmt.Fprintf(&b, `<polyline fill="none" stroke-width="2" stroke="%s" points="`, colour)
			for _, p := range curve.Points {
				fmt.Fprintf(&b, "%d,%.1f ", left+(right-left)*p.Step/steps, bottom-(bottom-top)*value(p)/highest)
			}
			b.WriteString("\"/>\n")
		}
		label(left, top-14, "start", "black", curve.Stage)
		label(left-6, top+4, "end", "#555", fmt.Sprintf("%.3g", highest))
		label(left-6, bottom+4, "end", "#555", "0")
		label(right, bottom+16, "end", "#555", fmt.Sprint(steps, " steps"))
		line("training", "#2563eb", right-70, func(p Point) float64 { return p.Loss })
		line("held out", "#c2410c", right, func(p Point) float64 { return p.HeldOut })
		b.WriteString("</g>\n")
	}
	return b.String() + "</svg>\n"
}

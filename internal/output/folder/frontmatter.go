package folder

import "bytes"

// IsFrontMatterFence reports whether a line can open front matter: --- for YAML, or +++ for TOML.
func IsFrontMatterFence(line []byte) bool {
	fence := string(bytes.TrimRight(line, " \r\n"))
	return fence == "---" || fence == "+++"
}

// CutFrontMatter returns the front matter with which a page opens, or nil, and the rest of the page.
func CutFrontMatter(page []byte) (front, rest []byte) {
	end := 0
	for line := range bytes.Lines(page) {
		isFirst, isFence := end == 0, IsFrontMatterFence(line)
		end += len(line)
		switch {
		case isFirst && !isFence:
			return nil, page
		case !isFirst && isFence && line[0] == page[0]:
			return page[:end], page[end:]
		}
	}
	return nil, page
}

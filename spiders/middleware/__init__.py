"""What happens between a spider's request and its reply. `spiders.crawler` sets the order."""

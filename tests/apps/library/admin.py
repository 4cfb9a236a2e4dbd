from django.contrib import admin
from django.urls import path

from .models import Author, Book, Chapter, Genre


class ChapterInline(admin.TabularInline):
    model = Chapter
    extra = 0


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ("title", "author", "published", "price", "binding", "cover", "related")
    autocomplete_fields = ("author", "editors")
    filter_horizontal = ("genres",)
    inlines = (ChapterInline,)

    def related(self, book):
        groups = (book.editors, book.genres, book.chapter_set)
        return "; ".join(str(item) for group in groups for item in group.all())


admin.site.register(Author, search_fields=["name"])
admin.site.register(Genre)
urlpatterns = [path("admin/", admin.site.urls)]
